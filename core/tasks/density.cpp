#include "core/config/limits.h"
#include "core/simd/row_kernels.h"
#include "core/tasks/task.h"

#include <cmath>
#include <numbers>

namespace odescope {
namespace {

/// tr(∂f/∂z), from the tangents that follow the field's output.
class Trace : public RunningTerm {
public:
    bool needsTangents() const override { return true; }

    void addSlope(const TermContext& model, const Lanes& /*depth*/, const Lanes* /*state*/, const Lanes* field,
                  Lanes* /*frame*/, Lanes& slope) const override {
        for (int d = 0; d < model.field.tangents(); ++d)
            kernels::addRows(&slope, field + diagonal(model.field, d), 1);
    }

    void reverseToField(const TermContext& model, const Lanes& slopeBar, Lanes* fieldBar) const override {
        const Net& net = model.field;
        zeroRows(fieldBar + net.outputRows(), net.tangents() * net.outputRows());
        for (int d = 0; d < net.tangents(); ++d)
            fieldBar[diagonal(net, d)] = slopeBar;
    }

private:
    static int diagonal(const Net& net, int d) { return (1 + d) * net.outputRows() + d; }
};

/// −log p(x), by the change of variables from a Gaussian at the end of the flow.
class Density : public TaskLogic {
public:
    Density()
        : TaskLogic({.name = "density",
                     .label = Message("Density"),
                     .verb = Message("Density"),
                     .help = Message("Flow the data into a Gaussian."),
                     .target = TargetUse::OptionalClasses,
                     .hasBase = true,
                     .lossIsPositive = false,
                     .lossNeedsTrueFlow = true}) {}

    bool suits(const Dataset& dataset, const DataSettings& /*settings*/) const override { return !dataset.isSeries(); }

    int outputsFor(const Dataset& dataset, const DataSettings& /*settings*/) const override {
        return std::max(count(dataset.names.classes), 1);
    }

    std::optional<Refusal> refusalOf(const Experiment& experiment) const override {
        const ModelSettings& model = experiment.model;
        if (model.augmentation.kind != AugmentationKind::None)
            return Refusal{"model.augmentation.kind",
                           Message("A density cannot be augmented: the change of variables needs a "
                                   "state with as many dimensions as the data.")};
        if (model.order.degree > 1)
            return Refusal{"model.order.degree", Message("A density cannot be of higher order: the velocities would be "
                                                         "dimensions that the data does not have.")};
        if (model.adaptiveDepth())
            return Refusal{"model.depth.kind",
                           Message("A density cannot have adaptive depth: samples that stop at different "
                                   "depths no longer make an invertible map.")};
        if (!model.output.hidden.empty())
            return Refusal{"model.output.hidden",
                           Message("A density has no readout: the last state is scored by the Gaussian.")};
        if (matchesFlow(experiment) && (model.variance.kind == VarianceKind::None || model.depth.span == 0))
            return Refusal{"training.objective", Message("Flow matching needs a field that varies with depth, over a "
                                                         "span above 0. Set model.depth_variance.kind.")};
        if (model.inputs > limits::densityInputs)
            return Refusal{"model.inputs", Message("The exact trace is limited to {} inputs, and the data has {}.",
                                                   limits::densityInputs, model.inputs)};
        const Points& means = model.base.means;
        if (!means.empty() && model.inputs > 0 && (count(means) != model.outputs || count(means[0]) != model.inputs))
            return Refusal{"model.base.means",
                           Message("The base needs one mean of length {} for each of the {} classes, but has {} of "
                                   "length {}.",
                                   model.inputs, model.outputs, means.size(), means[0].size())};
        return std::nullopt;
    }

    const RunningTerm* runningTerm() const override { return &trace_; }

    double loss(const Observation& sample, Cotangents& cotangents) const override {
        const ModelSettings& model = sample.experiment.model;
        const double variance = model.base.deviation * model.base.deviation;
        double surprise = 0.5 * model.inputs * std::log(2 * std::numbers::pi * variance);
        for (int d = 0; d < model.inputs; ++d) {
            const double offset =
                sample.state[d] - (model.base.means.empty() ? 0 : model.base.means[sample.label.value_or(0)][d]);
            surprise += 0.5 * offset * offset / variance;
            cotangents.state[d] = static_cast<float>(cotangents.weight * offset / variance);
        }
        surprise -= sample.integral;
        cotangents.integral = static_cast<float>(-cotangents.weight);
        // Standardizing is a change of variables too.
        for (const double scale : sample.encoding.inputs.scale)
            surprise += std::log(scale);
        return surprise;
    }

    Message cautionAbout(const Dataset& dataset) const override {
        constexpr int fewRows = 10;
        for (int c = 0; c < dataset.inputs.columns() && dataset.size() >= fewRows; ++c) {
            int row = 0;
            while (row < dataset.size() && dataset.inputs(row, c) == std::round(dataset.inputs(row, c)))
                ++row;
            if (row == dataset.size())
                return Message(
                    "Column \"{:.60}\" holds only whole numbers, and such data has no density: the loss can fall "
                    "without bound, and compares nothing. Add uniform noise of width 1 to the column, or leave it out.",
                    dataset.names.inputs[c]);
        }
        return {};
    }

    int reportedValues(const ModelSettings& /*model*/) const override { return 1; }
    void report(const Observation& /*sample*/, double loss, std::span<float> values) const override {
        values[0] = static_cast<float>(-loss);
    }
    /// A log-density has no natural zero, so only differences count.
    double lossTolerance(double /*loss*/, const Encoding& /*encoding*/) const override { return 0.05; }

private:
    Trace trace_;
};

} // namespace

const TaskLogic& densityTask() {
    static const Density task;
    return task;
}

} // namespace odescope
