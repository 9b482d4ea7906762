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

/// A model that trains in the background. Every call returns at once; results are read as snapshots.
/// While it rests it holds no thread.
class Run {
public:
    static constexpr double unpaced = std::numeric_limits<double>::infinity();

    struct Status {
        SharedSnapshot latest;
        bool playing = false;
        bool settled = false; ///< paused, and `latest` reflects every order given
        Message problem;      ///< why training stopped by itself, if it did
        bool operator==(const Status&) const = default;
    };

    /// The scheduler must outlive the run.
    Run(RunState state, Scheduler& scheduler);
    /// Does not wait for the step that is under way.
    ~Run();
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    /// Trains up to the next multiple of `training.steps`.
    void play();
    void pause();
    void stepOnce();
    void setSpeed(double stepsPerSecond);
    /// The model's structure and the data's columns must stay as they are.
    void change(const Experiment& experiment, std::shared_ptr<const Dataset> dataset);

    Status status() const;
    /// With the last change in it, even if training has not got to it yet.
    RunState state() const;
    Metrics metrics() const;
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
