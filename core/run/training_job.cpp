#include "core/run/training_job.h"

namespace odescope {
namespace {

using Clock = std::chrono::steady_clock;

/// Whoever asked to stop waits at most about so long for the final scores.
constexpr double patienceSeconds = 3;

/// Judged by the steps so far, in which a row costs about three times as much as in a test.
double secondsToScore(TrainingLoop& loop, size_t rows) {
    const Trainer& trainer = loop.trainer();
    const double batch = std::min(trainer.model().experiment.training.batch, count(trainer.data().split.train));
    return trainer.steps() == 0 ? std::numeric_limits<double>::infinity()
                                : loop.seconds() / trainer.steps() * static_cast<double>(rows) / (3 * batch);
}

/// The last update has not been tried yet. If it fails, the trainer goes back a step and is measured there.
void scoreFinalWeights(Trainer& trainer, std::span<const int> testRows, const std::stop_token& stop,
                       TrainingResult& result) {
    const TrainingData& data = trainer.data();
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Report train = trainer.evaluate(data.watched.train, stop);
        const Report test = train.failure ? train : trainer.evaluate(testRows, stop);
        if (!test.failure) {
            result.test = test.score;
            result.train = train.score;
            const double share = static_cast<double>(data.split.test.size()) / data.samples.size();
            result.nfe = (1 - share) * train.score.nfe + (testRows.empty() ? 0 : share * test.score.nfe);
            return;
        }
        result.failure = result.failure.value_or(*test.failure);
    }
}

} // namespace

TrainingResult trainToEnd(const Model& model, const Dataset& dataset, ThreadPool& pool, TrainingOptions options) {
    Metrics& metrics = options.past.metrics;
    TrainingLoop loop(model, dataset, pool, options.past.optimizer, metrics.empty() ? 0 : metrics.back().seconds);
    Trainer& trainer = loop.trainer();
    auto lastCheckpoint = Clock::now();
    const auto checkpoint = [&] {
        options.past.optimizer = trainer.optimizer();
        if (options.onCheckpoint && trainer.steps() > 0)
            options.onCheckpoint(trainer.model(), options.past);
        lastCheckpoint = Clock::now();
    };

    TrainingResult result;
    while (trainer.steps() < model.experiment.training.steps && !result.failure) {
        const auto [row, failure] = loop.advance(options.stop);
        result.failure = failure;
        if (row)
            metrics.push_back(*row);
        if (row && options.onStep)
            options.onStep(*row);
        if (!failure && Clock::now() - lastCheckpoint >= options.checkpointInterval)
            checkpoint();
    }

    const TrainingData& data = trainer.data();
    const bool stopped = result.failure == SolveStatus::Cancelled;
    const std::vector<int>& testRows = stopped ? data.watched.test : data.split.test;
    const bool quick = secondsToScore(loop, data.watched.train.size() + testRows.size()) < patienceSeconds;
    if (stopped || (!quick && !result.failure))
        checkpoint();
    if (quick || !stopped)
        scoreFinalWeights(trainer, testRows, quick ? std::stop_token() : options.stop, result);

    result.model = trainer.model();
    result.baseline = data.baseline;
    result.splitCaveat = data.split.caveat;
    result.steps = trainer.steps();
    result.seconds = loop.seconds();
    result.metrics = std::move(metrics);
    std::erase_if(result.metrics, [&](const MetricsRow& row) { return row.step > result.steps; });
    if (!result.metrics.empty()) {
        result.loss = result.metrics.back().batch.loss;
        result.metrics.back().test = result.test;
    }
    return result;
}

} // namespace odescope
