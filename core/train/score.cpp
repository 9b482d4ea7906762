#include "core/train/score.h"

#include <cmath>
#include <numeric>

namespace odescope {

double balancedAccuracyOf(std::span<const int> guesses, FunctionRef<int(int)> labelAt, int classes) {
    // Kept from call to call, so that a training step allocates nothing.
    thread_local std::vector<int> met;
    thread_local std::vector<int> right;
    met.assign(classes, 0);
    right.assign(classes, 0);
    for (int i = 0; i < count(guesses); ++i) {
        const int label = labelAt(i);
        ++met[label];
        right[label] += guesses[i] == label ? 1 : 0;
    }
    double sum = 0;
    for (int c = 0; c < classes; ++c)
        sum += met[c] > 0 ? 1.0 * right[c] / met[c] : 0;
    return sum / (classes - static_cast<int>(std::ranges::count(met, 0)));
}

Message verdictAgainst(const Baseline& baseline, const Score& score) {
    if (score.balancedAccuracy <= baseline.balancedAccuracyToBeat)
        return Message("The model is no better than a constant guess: always naming the commonest class is {:.1f} % "
                       "right, and the model {:.1f} %, or {:.1f} % if every class counts the same.",
                       100 * baseline.accuracy, 100 * score.accuracy, 100 * score.balancedAccuracy);
    if (score.loss > baseline.lossToBeat)
        return Message("The model is no better than a constant guess: the mean of the targets has a loss of {:.3g}, "
                       "and the model of {:.3g}.",
                       baseline.loss, score.loss)
            .then(score.loss < baseline.loss ? Message("On so few rows, that may be luck.") : Message());
    return {};
}

Score scoreOf(const Model& model, const Samples& samples, const Outcome& outcome, std::span<const int> rows) {
    if (outcome.size() == 0)
        return {};
    const auto mean = [](const auto& values) {
        return std::accumulate(values.begin(), values.end(), 0.0) / count(values);
    };
    Score score{.loss = mean(outcome.losses), .nfe = mean(outcome.nfe)};
    if (!outcome.penalties.empty())
        score.penalty = mean(outcome.penalties);
    if (!outcome.gradient.empty() && model.experiment.training.gradient == GradientMethod::Adjoint)
        score.backwardNfe = mean(outcome.backwardNfe);
    if (taskOf(model.experiment).predictsClass() && !samples.labels.empty()) {
        double right = 0;
        const auto labelAt = [&](int i) { return samples.labels[rows.empty() ? i : rows[i]]; };
        for (int i = 0; i < outcome.size(); ++i)
            right += outcome.guesses[i] == labelAt(i) ? 1 : 0;
        score.accuracy = right / outcome.size();
        score.balancedAccuracy = balancedAccuracyOf(outcome.guesses, labelAt, model.experiment.model.outputs);
    }
    return score;
}

} // namespace odescope
