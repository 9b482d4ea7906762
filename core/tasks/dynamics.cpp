#include "core/tasks/task.h"

#include <cmath>

namespace odescope {
namespace {

/// The squared error of a series' variables. loss() gives the sum over one row, and the solver takes the mean over all
/// cells.
class SeriesDynamics : public TaskLogic {
public:
    SeriesDynamics()
        : TaskLogic({.name = "dynamics",
                     .label = Message("Dynamics"),
                     .verb = Message("Dynamics"),
                     .help = Message("Learn the law of a motion from series in time."),
                     .target = TargetUse::None,
                     .runsInTime = true}) {}

    bool suits(const Dataset& dataset, const DataSettings& /*settings*/) const override { return dataset.isSeries(); }

    int outputsFor(const Dataset& dataset, const DataSettings& /*settings*/) const override {
        return count(dataset.names.inputs);
    }

    std::optional<Refusal> refusalOf(const Experiment& experiment) const override {
        const ModelSettings& model = experiment.model;
        if (model.adaptiveDepth())
            return Refusal{"model.depth.kind",
                           Message("A dynamics cannot have adaptive depth: its depth is the time of the rows.")};
        if (experiment.solver.pooled())
            return Refusal{"solver.control", Message("In a dynamics, each series has its own steps.")};
        if (model.inputs > 0 && model.outputs > 0 && model.outputs != model.inputs)
            return Refusal{"model.outputs",
                           Message("A dynamics predicts its own variables, so it has as many outputs as inputs.")};
        return std::nullopt;
    }

    double loss(const Observation& sample, Cotangents& cotangents) const override {
        if (sample.targets.empty())
            return std::nan("");
        double sum = 0;
        for (int c = 0; c < count(sample.targets); ++c) {
            const double miss =
                std::isnan(sample.targets[c]) ? 0 : static_cast<double>(sample.outputs[c]) - sample.targets[c];
            const double unit = sample.encoding.inputs.scaleOf(c) * sample.encoding.inputs.scaleOf(c);
            sum += unit * miss * miss;
            cotangents.outputs[c] =
                static_cast<float>(cotangents.weight * (cotangents.forTraining ? 2 : 2 * unit) * miss);
        }
        return sum;
    }

    Baseline baseline(const Samples& samples, const Encoding& encoding, std::span<const int> fitted,
                      std::span<const int> scored) const override {
        const Grid<float>& values = samples.record->values;
        double sum = 0;
        double cells = 0;
        for (int c = 0; c < values.columns(); ++c) {
            const auto forEachCell = [&](std::span<const int> stretches, const auto& visit) {
                for (const int sample : stretches)
                    for (int row = samples.stretches[sample].scoredFrom; row < samples.stretches[sample].rows; ++row)
                        if (const double value = values(samples.stretches[sample].at(row), c); !std::isnan(value))
                            visit(value);
            };
            double seen = 0;
            double mean = 0;
            forEachCell(fitted, [&](double value) { mean += (value - mean) / ++seen; });
            forEachCell(scored, [&](double value) {
                sum += std::pow((value - mean) * encoding.inputs.scaleOf(c), 2);
                ++cells;
            });
        }
        return Baseline::ofSquares(sum / cells, cells);
    }

    double lossTolerance(double loss, const Encoding& encoding) const override {
        return 0.1 * loss + 0.01 * std::pow(encoding.inputs.scaleOf(0), 2);
    }
};

} // namespace

const TaskLogic& dynamicsTask() {
    static const SeriesDynamics task;
    return task;
}

} // namespace odescope
