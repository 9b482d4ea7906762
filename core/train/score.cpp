#include "core/train/score.h"

#include "core/tasks/task.h"

#include <numeric>

namespace odescope {

Score scoreOf(const Model& model, const Samples& samples, const Outcome& outcome, std::span<const int> rows) {
    if (outcome.size() == 0)
        return {};
    const auto mean = [](const auto& values) {
        return std::accumulate(values.begin(), values.end(), 0.0) / count(values);
    };
    Score score{.loss = mean(outcome.losses), .nfe = mean(outcome.nfe)};
    if (!outcome.gradient.empty() && model.experiment.training.gradient == GradientMethod::Adjoint)
        score.backwardNfe = mean(outcome.backwardNfe);
    if (taskOf(model.experiment).predictsClass() && !samples.labels.empty()) {
        double right = 0;
        for (int i = 0; i < outcome.size(); ++i)
            if (outcome.guesses[i] == samples.labels[rows.empty() ? i : rows[i]])
                ++right;
        score.accuracy = right / outcome.size();
    }
    return score;
}

} // namespace odescope
