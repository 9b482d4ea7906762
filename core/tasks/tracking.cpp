#include "core/data/curve.h"
#include "core/simd/row_kernels.h"
#include "core/tasks/task.h"

namespace odescope {
namespace {

/// ‖h_y(z) − β(s)‖². Its frame and deltas are the readout's, with the miss in the place of the output.
class SquaredMiss : public RunningTerm {
public:
    int frameRows(const TermContext& model) const override { return model.readout.frameRows(); }
    int deltaRows(const TermContext& model) const override { return model.readout.deltaRows(); }

    void addSlope(const TermContext& model, const Lanes& depth, const Lanes* state, const Lanes* /*field*/,
                  Lanes* frame, Lanes& slope) const override {
        const int outputs = model.experiment.model.outputs;
        Lanes* const miss = model.readout.forward(state, frame);
        for (int d = 0; d < outputs; ++d) {
            float target = 0;
            for (int l = 0; l < laneCount; ++l) {
                if (l == 0 || depth[l] != depth[l - 1])
                    target = static_cast<float>(curveOf(model, depth[l], d).value);
                miss[d][l] -= target;
            }
        }
        kernels::addDot(slope, miss, miss, outputs);
    }

    void reverseToState(const TermContext& model, const Lanes* frame, const Lanes& slopeBar, Lanes* deltas,
                        Lanes* stateBar) const override {
        const kernels::Term twice{2, frame + model.readout.outputOffset()};
        kernels::combine(deltas + model.readout.outputDeltaOffset(), nullptr, slopeBar, {&twice, 1},
                         model.experiment.model.outputs);
        model.readout.reverse(frame, deltas, stateBar);
    }

    void addDepthCotangent(const TermContext& model, const Lanes& depth, Pass pass, Lanes& depthBar) const override {
        const Lanes* const missBar = pass.deltas + model.readout.outputDeltaOffset();
        for (int d = 0; d < model.experiment.model.outputs; ++d)
            for (int l = 0; l < laneCount; ++l)
                depthBar[l] -= missBar[d][l] * static_cast<float>(curveOf(model, depth[l], d).slope);
    }

    void addGradient(const TermContext& model, std::span<const Pass> passes) const override {
        model.readout.addGradient(passes);
    }

private:
    static CurveValue curveOf(const TermContext& model, double depth, int coordinate) {
        return curveAt(model.experiment.data.curve, model.experiment.model.depth.span, depth, coordinate);
    }
};

int coordinatesOf(const Points& curve) {
    return curve.empty() ? 2 : count(curve.front());
}

/// The mean over the depth of the squared distance to the curve.
class Tracking : public TaskLogic {
public:
    Tracking()
        : TaskLogic({.name = "tracking",
                     .label = Message("Tracking"),
                     .verb = Message("Track"),
                     .help = Message("Follow a curve along the depth."),
                     .target = TargetUse::None,
                     .followsCurve = true}) {}

    bool suits(const Dataset& /*dataset*/, const DataSettings& settings) const override {
        return settings.generator == Generator::Cloud || !settings.curve.empty();
    }

    int outputsFor(const Dataset& /*dataset*/, const DataSettings& settings) const override {
        return coordinatesOf(settings.curve);
    }

    std::optional<Refusal> refusalOf(const Experiment& experiment) const override {
        const ModelSettings& model = experiment.model;
        if (model.depth.span == 0)
            return Refusal{"model.depth.span", Message("Tracking averages along the depth, so the span cannot be 0.")};
        if (const int size = coordinatesOf(experiment.data.curve); model.outputs > 0 && model.outputs != size)
            return Refusal{"model.outputs",
                           Message::counted(size, "The curve has %n coordinate, but model.outputs is {}.",
                                            "The curve has %n coordinates, but model.outputs is {}.", model.outputs)};
        return std::nullopt;
    }

    const RunningTerm* runningTerm() const override { return &miss_; }

    double loss(const Observation& sample, Cotangents& cotangents) const override {
        const double end = std::max(sample.depth, 1e-30);
        const double mean = weighIntegralOfSquare(sample.integral, 1 / end, cotangents.weight, cotangents.integral);
        cotangents.depth = static_cast<float>(-cotangents.weight * mean / end);
        return mean;
    }

private:
    SquaredMiss miss_;
};

} // namespace

const TaskLogic& trackingTask() {
    static const Tracking task;
    return task;
}

} // namespace odescope
