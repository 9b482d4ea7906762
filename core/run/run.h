#pragma once

#include "core/run/history.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace odescope {

class Trainer;

/// A model that trains on its own thread. Every call returns at once; results are read as snapshots.
class Run {
public:
    static constexpr double unpaced = std::numeric_limits<double>::infinity();

    struct Status {
        SharedSnapshot latest;
        bool playing = false;
        bool settled = false; ///< paused, and `latest` reflects every order given
        std::string problem;  ///< why training stopped by itself, if it did
        bool operator==(const Status&) const = default;
    };

    Run(const Model& model, std::shared_ptr<const Dataset> dataset, int threads);
    /// Goes on from the last snapshot of a history.
    Run(History history, int threads);

    /// Trains up to the next multiple of `training.steps`.
    void play();
    void pause();
    void stepOnce();
    void setSpeed(double stepsPerSecond);
    /// The model's structure and the data's columns must stay as they are.
    void change(const Experiment& experiment, std::shared_ptr<const Dataset> dataset);

    Status status() const;
    /// Ends with the latest snapshot.
    History history() const;
    Metrics metrics() const;
    SharedSnapshot snapshotAt(int step) const;

private:
    using Clock = std::chrono::steady_clock;
    struct Change {
        Experiment experiment;
        std::shared_ptr<const Dataset> dataset;
    };
    struct Orders {
        bool playing = false;
        int singleSteps = 0;
        double speed = unpaced;
        std::optional<Change> change;
        bool unmeasured = true; ///< the latest snapshot's test score is not that of its weights
    };
    class Worker;

    template <class Edit>
    void order(const Edit& edit);

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    Orders orders_;
    std::stop_source interrupt_;
    bool busy_ = false;
    bool yields_ = false; ///< the work under way is long, and gives way to any order
    std::string problem_;
    History history_;
    SharedSnapshot latest_;
    std::jthread thread_;
};

} // namespace odescope
