#pragma once

#include "core/run/history.h"

namespace odescope {

class Scheduler;

/// All of a run at one moment. A run that is made from it goes on with the same bits.
struct RunState {
    History history;       ///< its last snapshot has the present weights, settings and data
    bool measured = false; ///< the test score of that snapshot is that of its weights
    Message problem;       ///< why training stopped by itself, if it did
};

/// How many steps a paced run takes for each that its speed names. Where a model needs many cheap steps, this lets its
/// training take about as long to watch as that of any other.
double stepsPerBeat(const Experiment& experiment);

/// A model that trains in the background. Calls only leave orders and return at once; results are read as snapshots, by
/// polling status(). Any thread may call it. While it rests it holds no thread.
///
/// A failure in training is not thrown. The run pauses with its last good weights, and says why in Status::problem. The
/// next play(), stepOnce() or change() clears that message. For training that blocks, see trainToEnd().
class Run {
public:
    static constexpr double unpaced = std::numeric_limits<double>::infinity();

    struct Status {
        SharedSnapshot latest; ///< never null; while it plays, this may be some steps behind
        bool playing = false;
        bool settled = false; ///< paused, and `latest` reflects every order given
        Message problem;      ///< why training stopped by itself, if it did
        bool operator==(const Status&) const = default;
    };

    /// Starts paused, at the last snapshot of the history, which must have one; see History::startingAt(). Unless the
    /// state is `measured`, it scores that snapshot in the background. The scheduler must outlive the run.
    Run(RunState state, Scheduler& scheduler);
    /// Does not wait for the step that is under way.
    ~Run();
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// Trains up to the next multiple of `training.steps`.
    void play();
    /// Drops the step that is under way. The run then scores its weights, and is settled when that is done.
    void pause();
    /// Pauses, and takes one more step. Calls add up.
    void stepOnce();
    /// Limits the pace of play(). It must be positive; `unpaced` is as fast as it can.
    void setSpeed(double stepsPerSecond);
    /// Goes on with the same weights under other settings or data. The model's structure and the data's columns must
    /// stay as they are, which is not checked here; see firstDifference(). `dataset` must not be null.
    void change(const Experiment& experiment, std::shared_ptr<const Dataset> dataset);

    Status status() const;
    /// A copy to save or to go on from. It has the last change() in it, even if training has not got to that yet.
    RunState state() const;
    /// A copy of the curves, thinned as in History.
    Metrics metrics() const;
    /// The latest snapshot that is kept and is not after `step`, or else the first.
    SharedSnapshot snapshotAt(int step) const;

private:
    struct Shared;
    class Worker;

    template <class Edit>
    void order(const Edit& edit);

    Scheduler& scheduler_;
    std::shared_ptr<Shared> shared_;
    std::shared_ptr<Worker> worker_;
};

} // namespace odescope
