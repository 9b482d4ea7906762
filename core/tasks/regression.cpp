#include "core/base/errors.h"
#include "core/tasks/task.h"

#include <cmath>

namespace odescope {
namespace {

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
            cotangents.outputs[c] =
                static_cast<float>(cotangents.weight * share * (cotangents.scaled ? 1 : unit) * 2 * miss);
        }
        return sum;
    }
};

} // namespace

const TaskLogic& regressionTask() {
    static const Regression task;
    return task;
}

} // namespace odescope
