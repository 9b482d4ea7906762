#include "core/train/decay_trials.h"

#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/train/trainer.h"

#include <atomic>

namespace odescope {
namespace {

/// The last leaves little more than the linear readout.
constexpr std::array allDecays{0.0, 3e-4, 1.5e-3, 6e-3, 2.5e-2, 0.1};
/// A decay is a prior, whose weight falls with the rows. Above this times their number, none has been of use.
constexpr double strongestPrior = 150;
constexpr int parts = 4;
constexpr int fewestRows = 2 * parts;
/// Trials are scored on about so many rows in all, and small tables take several folds to get there.
constexpr int wantedScoredRows = 2500;
constexpr int mostScoredRows = 4000;
constexpr int mostSteps = 2500;

/// Every `parts`-th row, from `fold` on, in an order that keeps the classes together.
std::shared_ptr<const TrainingData> foldOf(TrainingData data, const std::vector<int>& rows, int fold) {
    data.split.train.clear();
    data.split.test.clear();
    for (int i = 0; i < count(rows); ++i)
        (i % parts == fold && count(data.split.test) < mostScoredRows ? data.split.test : data.split.train)
            .push_back(rows[i]);
    return std::make_shared<TrainingData>(std::move(data));
}

Score trial(Model model, double decay, const std::shared_ptr<const TrainingData>& data, const std::stop_token& stop) {
    TrainingSettings& training = model.experiment.training;
    training.weightDecay = decay;
    training.steps = std::min(training.steps / 2, mostSteps);
    training.gradient = GradientMethod::Backprop;
    // A trial need not be a true flow to show how much there is to learn.
    model.experiment.solver = {.method = Method::Rk4, .steps = 1};
    ThreadPool alone(1);
    Trainer trainer(model, data, alone);
    while (trainer.steps() < training.steps)
        if (trainer.step(stop).failure)
            return {};
    return trainer.evaluate(data->split.test, stop).score;
}

/// The lowest loss, but among classifiers only of those whose accuracy is within two standard errors of the best.
int bestOf(const std::vector<Score>& scores, int scoredRows) {
    double accuracy = 0;
    for (const Score& score : scores)
        accuracy = std::fmax(accuracy, score.accuracy);
    const double enough = accuracy - 2 * std::sqrt(accuracy * (1 - accuracy) / scoredRows);
    const auto badness = [&](const Score& score) {
        return std::isnan(score.loss) || score.accuracy < enough ? std::numeric_limits<double>::infinity() : score.loss;
    };
    return static_cast<int>(std::ranges::min_element(scores, {}, badness) - scores.begin());
}

} // namespace

double decayByTrials(const Model& model, const Dataset& table, const Progress& progress) {
    const auto decays = static_cast<int>(
        std::ranges::count_if(allDecays, [&](double decay) { return decay * table.size() <= strongestPrior; }));
    if (decays == 1 || model.experiment.training.steps == 0)
        return 0;
    const TrainingData data(model, table);
    std::vector<int> rows = data.split.train;
    if (count(rows) < fewestRows)
        return 0;
    Random(model.experiment.seed, Stream::Trials).shuffle(rows);
    if (!table.labels.empty())
        std::ranges::stable_sort(rows, {},
                                 [&](int row) { return count(rows) > parts * mostScoredRows ? 0 : table.labels[row]; });

    std::vector<std::shared_ptr<const TrainingData>> folds;
    int scoredRows = 0;
    while (count(folds) < parts && scoredRows < wantedScoredRows)
        scoredRows += count(folds.emplace_back(foldOf(data, rows, count(folds)))->split.test);

    std::vector<Score> trials(decays * folds.size());
    std::atomic<int> done = 0;
    ThreadPool().run(count(trials), [&](int i, int /*worker*/) {
        trials[i] = trial(model, allDecays[i % decays], folds[i / decays], progress.stop());
        progress.reach(++done, count(trials));
    });

    std::vector<Score> means(decays, {.loss = 0, .accuracy = 0, .balancedAccuracy = 0});
    for (int i = 0; i < count(trials); ++i) {
        means[i % decays].loss += trials[i].loss / count(folds);
        means[i % decays].accuracy += trials[i].accuracy / count(folds);
        means[i % decays].balancedAccuracy += trials[i].balancedAccuracy / count(folds);
    }
    // The plain loss would favour the trials that have best ignored the weights.
    if (!table.labels.empty() && model.experiment.training.classWeights == ClassWeights::Balanced)
        return allDecays[std::ranges::max_element(means, {}, &Score::balancedAccuracy) - means.begin()];
    return allDecays[bestOf(means, scoredRows)];
}

} // namespace odescope
