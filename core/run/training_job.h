#pragma once

#include "core/run/history.h"
#include "core/run/training_loop.h"

#include <chrono>
#include <functional>

namespace odescope {

/// The callbacks run on the thread that trains, and what they throw ends the training.
struct TrainingOptions {
    /// To resume, pass what `onCheckpoint` or readCheckpoint() gave, together with the model that came with it.
    TrainingPast past;
    std::stop_token stop;
    std::function<void(const MetricsRow&)> onStep; ///< called after each completed step
    /// Gets all that is needed to go on with the same bits: every `checkpointInterval`, before a long last test, and
    /// when training is stopped.
    std::function<void(const Model&, const TrainingPast&)> onCheckpoint;
    std::chrono::duration<double> checkpointInterval = std::chrono::seconds(10);
};

/// What trainToEnd() leaves. Figures that were not measured are `noValue`.
struct TrainingResult {
    Model model;
    Metrics metrics;                    ///< the rows of the past, then one for each new step
    int steps = 0;                      ///< in all, with those of the past
    double seconds = 0;                 ///< in training steps, without test passes
    double loss = noValue;              ///< of the last batch
    Score test;                         ///< on the held-out rows, at the final weights
    Score train;                        ///< likewise, on TrainingData::watched.train
    double nfe = noValue;               ///< over all rows, at the final weights
    std::optional<SolveStatus> failure; ///< why it ended early or was not scored; `Cancelled` after a stop
    Baseline baseline;                  ///< on the held-out rows, or on the training rows if none are held out
    Message splitCaveat;                ///< see ModelSplit
};

/// Trains a copy of `model` until it has `training.steps` steps in all, diverges or is stopped. It blocks, and works on
/// the calling thread and the pool's. The dataset is in the user's units, with the model's columns; it is split and
/// encoded here.
///
/// Divergence and a stop are reported in TrainingResult::failure, and the result then has the last good weights. After
/// a stop, the final scores are left out unless they are quick to get, and cover only the watched rows. Throws
/// InputError if there are no rows to train on, or a step would need too much memory.
TrainingResult trainToEnd(const Model& model, const Dataset& dataset, ThreadPool& pool, TrainingOptions options = {});

} // namespace odescope
