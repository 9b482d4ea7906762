#include "core/run/training_loop.h"

#include <chrono>

namespace odescope {

TrainingLoop::TrainingLoop(const Model& model, const Dataset& dataset, ThreadPool& pool, OptimizerState optimizer,
                           double seconds)
    : trainer_(model, std::make_shared<TrainingData>(model, dataset), pool, std::move(optimizer)), seconds_(seconds) {}

bool TrainingLoop::atEnd() const {
    const int every = trainer_.model().experiment.training.steps;
    return every > 0 && trainer_.steps() > 0 && trainer_.steps() % every == 0;
}

/// Often enough for a curve, and never so often that testing costs more than training.
bool TrainingLoop::testIsDue() const {
    const TrainingSettings& training = trainer_.model().experiment.training;
    const TrainingData& data = trainer_.data();
    // A very long run is looked at long before its end, so its hundred tests cover a stretch that doubles on the way.
    std::int64_t stretch = 10'000;
    while (stretch < trainer_.steps())
        stretch *= 2;
    // What a held-out row costs beside one of a batch. Flow matching solves only when it is tested.
    const std::int64_t testCost = matchesFlow(trainer_.model().experiment) ? 1000 : data.samples.images ? 4 : 1;
    // A series is solved row after row, however few the series are.
    const int longest =
        data.samples.record && !data.watched.test.empty()
            ? data.samples.stretches[data.watched.test.back()].rows * (1 + count(data.watched.test) / 64)
            : 0;
    const int every = std::max({10, static_cast<int>(std::min<std::int64_t>(stretch, training.steps) / 100),
                                static_cast<int>(testCost * count(data.watched.test) / training.batch), longest / 4});
    return trainer_.steps() % every == 0 && !atEnd();
}

TrainingLoop::Step TrainingLoop::advance(const std::stop_token& stop) {
    const double rate = learningRateAt(trainer_.model().experiment.training, trainer_.steps());
    const auto start = std::chrono::steady_clock::now();
    const Report batch = trainer_.step(stop);
    if (batch.failure)
        return {{}, batch.failure};
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const Report test = testIsDue() ? trainer_.evaluate(trainer_.data().watched.test, stop) : Report{};
    return {MetricsRow{trainer_.steps(), seconds_, rate, batch.score, test.failure ? Score{} : test.score},
            test.failure};
}

} // namespace odescope
