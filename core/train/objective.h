#pragma once

#include "core/train/batch_solver.h"
#include "core/train/score.h"
#include "core/train/training_data.h"

namespace odescope {

/// How a step or an evaluation went.
struct Report {
    Score score;
    std::optional<SolveStatus> failure;
};

/// Solves the request, and scores it. A loss that is not finite is a failure, so rows without their labels or targets
/// give `NotFinite`. If `outcome` is given, it is pointed at the solver's outcome, which lasts until the next solve.
Report solveAndScore(BatchSolver& solver, const Model& model, const Samples& samples, const Request& request,
                     const Outcome** outcome = nullptr);

/// The mean loss under an accurate solve, where the model's own solver is too coarse for the task's loss to mean
/// anything. None where it is fine enough, and NaN if the flow cannot be solved accurately.
std::optional<double> trustedLoss(BatchSolver& solver, const Model& model, const Samples& samples,
                                  const Request& request);

/// What a training step descends. It need not solve anything: tests and pictures always use the task's own loss.
class Objective {
public:
    struct Descent {
        Report report;
        /// Of the model's weights. It lasts until the next call, and is meaningless after a failure.
        std::span<const float> gradient;
    };

    virtual ~Objective() = default;
    /// For these of the samples. Whatever is random in it must follow from the seed and `step` alone.
    virtual Descent descentOn(const Model& model, const TrainingData& data, std::span<const int> rows, int step,
                              const std::stop_token& stop) = 0;
};

/// The objective that the settings ask for. The solver must outlive it.
std::unique_ptr<Objective> objectiveFor(const Experiment& experiment, BatchSolver& solver);

} // namespace odescope
