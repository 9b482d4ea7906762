#pragma once

#include "core/train/objective.h"
#include "core/train/optimizer.h"

namespace odescope {

/// Tells the user why training stopped after `step`, and what to try.
Message explainDivergence(SolveStatus failure, int step);

/// Trains one model, a step at a time, on the caller's thread and the pool's. One thread at a time may call it. It does
/// not stop at `training.steps`; trainToEnd() is the whole loop.
///
/// A solve that diverges is reported in Report::failure. The trainer then goes back to the last good weights: those on
/// which a batch was last solved. The optimizer goes back with them, so steps() may fall by one. A stop is reported as
/// `Cancelled`, and changes nothing.
class Trainer {
public:
    /// The pool must outlive the trainer, and `data` must not be null. Pass an earlier optimizer() to resume.
    Trainer(Model model, std::shared_ptr<const TrainingData> data, ThreadPool& pool, OptimizerState optimizer = {});

    /// These two references show the present state, and change with each step. Copy them to keep one.
    const Model& model() const { return model_; }
    const OptimizerState& optimizer() const { return optimizer_; }
    /// The reference lasts until setData().
    const TrainingData& data() const { return *data_; }
    int steps() const { return optimizer_.step; }

    /// Trains on other rows from the next step on. They must have been encoded for this model.
    void setData(std::shared_ptr<const TrainingData> data);
    /// Takes other settings from the next step on, and keeps the split. The model's structure must stay as it is, which
    /// is not checked here; see firstDifference().
    void setExperiment(const Experiment& experiment);

    /// Scores the next batch and then updates the weights. The batch follows from the seed and the step. Throws
    /// InputError if there are no rows to train on, and as BatchSolver::solve() does.
    Report step(const std::stop_token& stop = {});
    /// Scores the given rows of data(), such as `data().split.test`. Unlike in a Request, empty `rows` mean none, and
    /// give an empty report. If the present weights fail on them, it goes back to the last good ones. The loss is
    /// as by trustedLoss().
    Report evaluate(std::span<const int> rows, const std::stop_token& stop = {});

private:
    struct Memento {
        std::vector<float> weights;
        OptimizerState optimizer;
    };

    std::span<const int> nextBatch();
    /// Goes back to the last good weights if the present ones have failed.
    Report heed(const Report& report);
    void restore();

    Model model_;
    std::shared_ptr<const TrainingData> data_;
    OptimizerState optimizer_;
    Memento lastGood_;
    BatchSolver solver_;
    std::unique_ptr<Objective> objective_;
    std::vector<int> shuffled_;
    int shuffledEpoch_ = -1;
};

} // namespace odescope
