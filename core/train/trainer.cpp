#include "core/train/trainer.h"

#include "core/base/errors.h"
#include "core/base/random.h"
#include "core/data/places.h"

namespace odescope {

Message explainDivergence(SolveStatus failure, int step) {
    const Message advice = failure == SolveStatus::AdjointDrifted ? Message("Try backprop, or a tighter tolerance.")
                           : failure == SolveStatus::TapeFull
                               ? Message("Try training.gradient=adjoint, or a looser solver.rtol.")
                               : Message("Try a smaller learning rate, gradient clipping or standardized data.");
    return Message("Training stopped after step {}.", step)
        .then(describe(failure))
        .then(Message("The last good weights are kept."))
        .then(advice);
}

Trainer::Trainer(Model model, std::shared_ptr<const TrainingData> data, ThreadPool& pool, OptimizerState optimizer)
    : model_(std::move(model)), data_(std::move(data)),
      optimizer_(std::move(optimizer)), lastGood_{model_.weights, optimizer_}, solver_(pool),
      objective_(objectiveFor(model_.experiment, solver_)) {
    model_.encoding.holdout = data_->split.holdout;
}

void Trainer::setData(std::shared_ptr<const TrainingData> data) {
    data_ = std::move(data);
    model_.encoding.holdout = data_->split.holdout;
    shuffledEpoch_ = -1;
}

void Trainer::setExperiment(const Experiment& experiment) {
    model_.experiment = experiment;
    objective_ = objectiveFor(experiment, solver_);
    shuffledEpoch_ = -1;
}

/// A function of the seed and the step alone, so that resuming needs no further state.
std::span<const int> Trainer::nextBatch() {
    const std::vector<int>& rows = data_->split.train;
    const int size = model_.experiment.training.batch;
    if (rows.empty())
        throw InputError("There are no rows to train on.");
    if (size >= count(rows))
        return rows;
    const int batchesPerEpoch = count(rows) / size;
    if (const int epoch = steps() / batchesPerEpoch; epoch != shuffledEpoch_) {
        shuffled_ = rows;
        Random(model_.experiment.seed, Stream::Batches, epoch).shuffle(shuffled_);
        shuffledEpoch_ = epoch;
    }
    const std::span<int> batch =
        std::span(shuffled_).subspan(static_cast<size_t>(steps() % batchesPerEpoch) * size, size);
    if (!matchesFlow(model_.experiment))
        sortByPlace(batch, data_->places);
    return batch;
}

void Trainer::restore() {
    model_.weights = lastGood_.weights;
    optimizer_ = lastGood_.optimizer;
}

Report Trainer::heed(const Report& report) {
    if (report.failure && report.failure != SolveStatus::Cancelled)
        restore();
    return report;
}

Report Trainer::step(const std::stop_token& stop) {
    const Objective::Descent descent = objective_->descentOn(model_, *data_, nextBatch(), steps(), stop);
    Report report = heed(descent.report);
    if (report.failure)
        return report;
    lastGood_.weights = model_.weights;
    lastGood_.optimizer = optimizer_;
    if (!optimize(model_.experiment.training, descent.gradient, model_.weights, optimizer_)) {
        restore();
        report.failure = SolveStatus::NotFinite;
    }
    return report;
}

Report Trainer::evaluate(std::span<const int> rows, const std::stop_token& stop) {
    if (rows.empty())
        return {};
    const Request request{.rows = rows, .keep = Keep::Scores, .stop = stop};
    Report report = heed(solveAndScore(solver_, model_, data_->samples, request));
    if (!report.failure)
        report.score.loss = trustedLoss(solver_, model_, data_->samples, request).value_or(report.score.loss);
    if (!report.failure && stop.stop_requested())
        report.failure = SolveStatus::Cancelled;
    return report;
}

} // namespace odescope
