#pragma once

#include "core/train/metrics.h"
#include "core/train/trainer.h"

namespace odescope {

/// The timed steps of a trainer, with its tests between them. The window, the command line and studies all train
/// through it, so the same settings give them the same weights and the same curves.
class TrainingLoop {
public:
    struct Step {
        /// None if no step was completed. After a failure it may be a step that the trainer has taken back.
        std::optional<MetricsRow> row;
        std::optional<SolveStatus> failure;
    };

    /// Goes on from `optimizer`, after `seconds` of earlier steps. The pool must outlive the loop; the dataset need
    /// not.
    TrainingLoop(const Model& model, const Dataset& dataset, ThreadPool& pool, OptimizerState optimizer,
                 double seconds);

    Trainer& trainer() { return trainer_; }
    /// The time in training steps so far, without tests.
    double seconds() const { return seconds_; }
    /// Whether the steps so far are a multiple of `training.steps`. The caller then scores all held-out rows.
    bool atEnd() const;

    /// Takes one step and, if a test is due, scores the watched held-out rows. It throws what Trainer::step() throws.
    Step advance(const std::stop_token& stop);

private:
    bool testIsDue() const;

    Trainer trainer_;
    double seconds_;
};

} // namespace odescope
