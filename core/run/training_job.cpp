#include "core/run/training_job.h"

#include <chrono>

namespace odescope {

std::pair<MetricsRow, std::optional<SolveStatus>> timedStep(Trainer& trainer, double secondsBefore,
                                                            const std::stop_token& stop) {
    const double rate = learningRateAt(trainer.model().experiment.training, trainer.steps());
    const auto start = std::chrono::steady_clock::now();
    const Report report = trainer.step(stop);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return {{trainer.steps(), secondsBefore + taken.count(), rate, report.score, {}}, report.failure};
}

TrainingResult trainToEnd(const Model& model, const Dataset& dataset, ThreadPool& pool, const std::stop_token& stop,
                          const std::function<void(const MetricsRow&)>& onStep) {
    Trainer trainer(model, std::make_shared<TrainingData>(model, dataset), pool);
    const TrainingSettings& training = model.experiment.training;
    const Split& split = trainer.data().split;
    const Split& watched = trainer.data().watched;
    // Often enough for a curve, and never so often that testing costs more than training.
    const int testEvery =
        std::max({10, training.steps / 100, (dataset.images ? 4 : 1) * count(watched.test) / training.batch});

    TrainingResult result;
    while (trainer.steps() < training.steps && !result.failure) {
        auto [row, failure] = timedStep(trainer, result.seconds, stop);
        result.failure = failure;
        if (failure)
            break;
        if (row.step % testEvery == 0 && row.step < training.steps) {
            const Report report = trainer.evaluate(watched.test, stop);
            row.test = report.failure ? Score{} : report.score;
            result.failure = report.failure;
        }
        result.seconds = row.seconds;
        result.metrics.push_back(row);
        if (onStep)
            onStep(row);
    }

    // The last update has not been tried yet. If it fails, the trainer goes back a step and is measured there.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Report train = trainer.evaluate(watched.train);
        const Report test = train.failure ? train : trainer.evaluate(stop.stop_requested() ? watched.test : split.test);
        if (!test.failure) {
            result.test = test.score;
            result.train = train.score;
            const double share = static_cast<double>(split.test.size()) / dataset.size();
            result.nfe = (1 - share) * train.score.nfe + (split.test.empty() ? 0 : share * test.score.nfe);
            break;
        }
        result.failure = result.failure.value_or(*test.failure);
    }
    result.steps = trainer.steps();
    result.metrics.resize(result.steps);
    if (!result.metrics.empty()) {
        result.loss = result.metrics.back().batch.loss;
        result.metrics.back().test = result.test;
    }
    result.model = trainer.model();
    return result;
}

} // namespace odescope
