#include "core/base/errors.h"
#include "core/tasks/task.h"

#include <cmath>

namespace odescope {
namespace {

/// Twice PyTorch's Huber loss, so that small errors count as they do under the squared one.
double slopeOf(RegressionLoss loss, double miss) {
    switch (loss) {
    case RegressionLoss::Huber:
        return 2 * std::clamp(miss, -1.0, 1.0);
    case RegressionLoss::Absolute:
        return miss == 0 ? 0 : std::copysign(1, miss);
    case RegressionLoss::Squared:
        break;
    }
    return 2 * miss;
}

/// The mean over the outputs of the squared error.
class Regression : public TaskLogic {
public:
    Regression()
        : TaskLogic({.name = "regression",
                     .label = Message("Regression"),
                     .verb = Message("Regress"),
                     .help = Message("Fit a function."),
                     .target = TargetUse::Numbers}) {}

    bool suits(const Dataset& dataset, const DataSettings& /*settings*/) const override { return dataset.hasTargets(); }

    int outputsFor(const Dataset& dataset, const DataSettings& /*settings*/) const override {
        if (!dataset.hasTargets())
            throw InputError("Regression needs data with a numeric target.");
        return count(dataset.names.targets);
    }

    double loss(const Observation& sample, Cotangents& cotangents) const override {
        if (sample.targets.empty())
            return std::nan("");
        const Scaling& scaling = sample.encoding.targets;
        const double share = 1.0 / count(sample.targets);
        double sum = 0;
        for (int c = 0; c < count(sample.targets); ++c) {
            const double miss = static_cast<double>(sample.outputs[c]) - sample.targets[c];
            const double unit = scaling.scaleOf(c) * scaling.scaleOf(c);
            sum += share * unit * miss * miss;
            cotangents.outputs[c] = static_cast<float>(
                cotangents.weight * share *
                (cotangents.forTraining ? slopeOf(sample.experiment.training.loss, miss) : unit * 2 * miss));
        }
        return sum;
    }

    Baseline baseline(const Samples& samples, const Encoding& encoding, std::span<const int> fitted,
                      std::span<const int> scored) const override {
        const Grid<float>& targets = samples.targets;
        double sum = 0;
        for (int c = 0; c < targets.columns(); ++c) {
            double mean = 0;
            for (const int row : fitted)
                mean += targets(row, c) / static_cast<double>(fitted.size());
            for (const int row : scored)
                sum += std::pow((targets(row, c) - mean) * encoding.targets.scaleOf(c), 2);
        }
        return Baseline::ofSquares(sum / targets.columns() / count(scored), count(scored));
    }
};

} // namespace

const TaskLogic& regressionTask() {
    static const Regression task;
    return task;
}

} // namespace odescope
