#pragma once

#include "core/run/history.h"
#include "core/run/training_loop.h"

#include <chrono>
#include <functional>

namespace odescope {

/// The callbacks run on the thread that trains, and what they throw ends the training.
struct TrainingOptions {
    TrainingPast past;
    std::stop_token stop;
    std::function<void(const MetricsRow&)> onStep;
    /// Gets all that is needed to go on with the same bits: every `checkpointInterval`, before a long last test, and
    /// when training is stopped.
    std::function<void(const Model&, const TrainingPast&)> onCheckpoint;
    std::chrono::duration<double> checkpointInterval = std::chrono::seconds(10);
};

struct TrainingResult {
    Model model;
    Metrics metrics;
    int steps = 0;
    double seconds = 0;    ///< in training steps, without test passes
    double loss = noValue; ///< of the last batch
    Score test;            ///< at the final weights
    Score train;           ///< likewise, on the watched rows
    double nfe = noValue;  ///< over all rows, at the final weights
    std::optional<SolveStatus> failure;
};

/// Trains up to `training.steps`, or until it diverges or is stopped. The model of the result is always a good one.
/// After a stop, the final scores are left out unless they are quick to get.
/// Throws InputError if there are no rows to train on, or a step would need too much memory.
TrainingResult trainToEnd(const Model& model, const Dataset& dataset, ThreadPool& pool, TrainingOptions options = {});

} // namespace odescope
