#pragma once

#include "core/train/metrics.h"
#include "core/train/trainer.h"

#include <functional>

namespace odescope {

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

/// One step, timed. `secondsBefore` is the time of all earlier steps.
std::pair<MetricsRow, std::optional<SolveStatus>> timedStep(Trainer& trainer, double secondsBefore,
                                                            const std::stop_token& stop);

/// Trains for `training.steps`, or until it diverges or is stopped. The model of the result is always a good one.
TrainingResult trainToEnd(const Model& model, const Dataset& dataset, ThreadPool& pool,
                          const std::stop_token& stop = {}, const std::function<void(const MetricsRow&)>& onStep = {});

} // namespace odescope
