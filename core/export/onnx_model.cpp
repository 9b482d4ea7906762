#include "core/data/curve.h"
#include "core/export/model_export.h"
#include "core/export/onnx_net.h"
#include "core/export/onnx_solver.h"
#include "core/io/common/json.h"
#include "core/tasks/task.h"

#include <numbers>

namespace odescope {
namespace {

using namespace onnx_graph;
using std::numbers::pi;

class ModelGraph {
public:
    explicit ModelGraph(const Model& model)
        : model_(model), experiment_(model.experiment), settings_(experiment_.model), parts_(experiment_) {}

    std::string serialize() {
        const Encoding& encoding = model_.encoding;
        const ImageShape shape = settings_.imageShape();
        x_ = settings_.takesImages()
                 ? g_.reshaped(g_.input("x", {settings_.inputs, shape.height, shape.width}), {0, -1})
                 : g_.input("x", {settings_.inputs});
        const bool samples = parts_.task.hasBase;
        if (!samples)
            x_ = encoded(x_);
        const bool inTime = parts_.task.runsInTime;
        const int outputs = samples ? settings_.inputs : settings_.outputs;
        Value y = samples ? fromNoise()
                          : readout(g_.columns(inTime ? g_.reshaped(path(), {-1, stateColumns()}) : flow(), 0,
                                               parts_.stateValues()));
        if (const Scaling& scaling = inTime || samples ? encoding.inputs : encoding.targets; !scaling.mean.empty())
            y = g_.cast(g_.cast(y, Type::Double) * g_.constant(scaling.scale) + g_.constant(scaling.mean), Type::Float);
        if (inTime) {
            const Value batch = g_.apply("Gather", {g_.apply("Shape", {x_}), g_.integers({0})});
            y = g_.apply("Reshape",
                         {y, g_.apply("Concat", {batch, g_.integers({-1, settings_.outputs})}, {{"axis", 0}})});
        }
        return g_.serialize(
            y, "y", inTime ? Integers{-1, outputs} : Integers{outputs},
            {{"inputs", Json(encoding.names.inputs).dump()}, {"classes", Json(encoding.names.classes).dump()}});
    }

private:
    Value net(const Part& part, const Value& input) const { return applyNet(model_, part, input); }
    /// The columns that so many inputs or entries of the state take.
    int columnsOf(int entries) const { return entries * settings_.pixels(); }
    /// A number for each input, as one for each column.
    Value perColumn(const std::vector<double>& values) {
        std::vector<double> repeated;
        for (const double value : values)
            repeated.insert(repeated.end(), settings_.pixels(), value);
        return g_.constant(repeated);
    }
    /// As Scaling::encode().
    Value encoded(const Value& given) {
        const Scaling& scaling = model_.encoding.inputs;
        // ONNX Runtime drops a cast there and back, and then misses its result inside a loop.
        if (scaling.fill.empty() && scaling.low.empty() && scaling.mean.empty())
            return given;
        Value x = g_.cast(given, Type::Double);
        if (!scaling.fill.empty())
            x = g_.apply("Where", {g_.apply("IsNaN", {given}), perColumn(scaling.fill), x});
        if (!scaling.low.empty())
            x = g_.apply("Min", {g_.apply("Max", {x, perColumn(scaling.low)}), perColumn(scaling.high)});
        return g_.cast(scaling.mean.empty() ? x : (x - perColumn(scaling.mean)) / perColumn(scaling.scale),
                       Type::Float);
    }

    Value readout(const Value& z) {
        return parts_.output.exists() ? net(parts_.output, z) : g_.columns(z, 0, settings_.outputs);
    }
    Value clamped(const Value& value, double high) {
        return g_.apply("Clip", {value, g_.constant(0), g_.constant(high)});
    }
    Value squaredNorm(const Value& value) { return g_.rowSums(value * value); }

    /// The first function is one, and is left unnamed.
    Values basisAt(const Value& s) {
        const ModelSettings::Variance& variance = settings_.variance;
        const Value u = (settings_.depth.span > 0 ? 1 / settings_.depth.span : 0) * s;
        Values psi{{}};
        for (int j = 1; j < variance.terms; ++j) {
            const double a = variance.basis == Basis::Chebyshev ? 2 : (2.0 * j - 1) / j;
            if (variance.basis == Basis::Fourier)
                psi.push_back(g_.apply(j % 2 == 1 ? "Cos" : "Sin", {pi * (j + j % 2) * u}));
            else if (j == 1)
                psi.push_back(2.0 * clamped(u, 1) + -1.0);
            else
                psi.push_back(a * psi[1] * psi[j - 1] - (j == 2 ? g_.constant(a - 1) : (a - 1) * psi[j - 2]));
        }
        return psi;
    }

    /// A drawn curve is a cubic on each interval, looked up in a table of coefficients.
    Value curve(const Value& s) {
        const Points& points = experiment_.data.curve;
        if (points.empty())
            return g_.joined({g_.apply("Cos", {2 * pi * s}), g_.apply("Sin", {2 * pi * s})});
        const int intervals = count(points) - 1;
        const int size = settings_.outputs;
        const double span = settings_.depth.span;
        Grid<float> table(intervals, 4 * size);
        for (int i = 0; i < intervals; ++i)
            for (int d = 0; d < size; ++d)
                for (int power = 0; power < 4; ++power)
                    table(i, power * size + d) = static_cast<float>(cubicOn(points, i, d)[power]);
        const Value u = 1 / span * s;
        const Value at =
            1.0 * intervals * (points.front() == points.back() ? u - g_.apply("Floor", {u}) : clamped(u, 1));
        const Value interval = clamped(g_.apply("Floor", {at}), intervals - 1);
        const Value row = g_.apply(
            "GatherND", {g_.constant(table.values(), {intervals, table.columns()}), g_.cast(interval, Type::Int64)});
        Value value = g_.columns(row, 3 * size, 4 * size);
        for (int power = 2; power >= 0; --power)
            value = value * (at - interval) + g_.columns(row, power * size, (power + 1) * size);
        return value;
    }

    /// The running terms are not outputs, but they are under error control and so shape the steps.
    Value slope(int segment, const Value& s, const Value& state) {
        const Value z = g_.columns(state, 0, parts_.stateValues());
        Values inputs{z};
        if (settings_.dataControl)
            inputs.push_back(x_);
        if (settings_.variance.kind == VarianceKind::Concat)
            inputs.push_back(g_.apply("Expand", {s, g_.integers({1, columnsOf(1)})}));
        const Value f = applyNet(model_, parts_.field, g_.joined(inputs), segment,
                                 settings_.variance.kind == VarianceKind::Galerkin ? basisAt(s) : Values{});
        Values rows{f};
        if (const int n = columnsOf(settings_.positionSize()), k = columnsOf(settings_.higherOrderSize());
            settings_.order.degree > 1)
            rows = {g_.columns(z, n, n + k), g_.columns(f, k, n), g_.columns(z, n + k, parts_.stateValues()),
                    g_.columns(f, 0, k)};
        if (parts_.task.followsCurve)
            rows.push_back(squaredNorm(readout(z) - curve(s)));
        if (experiment_.training.kinetic > 0)
            rows.push_back(squaredNorm(f));
        return g_.joined(rows);
    }

    int stateColumns() const { return parts_.stateValues() + runningRowsOf(experiment_, !parts_.task.hasBase).count; }

    Value firstState() {
        const int rows = stateColumns();
        const auto padded = [&](const Value& value, int zeros) {
            return g_.apply("Pad", {value, g_.integers({0, 0, 0, zeros})});
        };
        Value state = padded(x_, parts_.input.exists() ? 0 : columnsOf(settings_.positionSize() - settings_.inputs));
        if (parts_.input.exists())
            state = settings_.augmentation.keepInput ? g_.joined({state, net(parts_.input, state)})
                                                     : net(parts_.input, state);
        if (parts_.start.exists())
            state = g_.joined({state, net(parts_.start, x_)});
        return padded(state,
                      rows - (parts_.start.exists() ? parts_.stateValues() : columnsOf(settings_.positionSize())));
    }

    Value through(int segment, const Value& low, const Value& length, const Value& state) {
        return solveOverUnit(
            experiment_.solver,
            [&](const Value& t, const Value& y) { return length * slope(segment, low + t * length, y); }, state,
            stateColumns(), parts_.task.runsInTime);
    }

    /// The states at the times `t`, of which the first is that of `x`.
    Value path() {
        const Scaling& time = model_.encoding.time;
        Value depths = g_.cast(g_.reshaped(g_.input("t", {}, "times"), {-1, 1}), Type::Double);
        if (!time.mean.empty())
            depths = (depths - g_.constant(time.mean)) / g_.constant(time.scale);
        const Value before = g_.apply("Concat",
                                      {g_.apply("Gather", {depths, g_.integers({0})}),
                                       g_.apply("Slice", {depths, g_.integers({0}), g_.integers({-1})})},
                                      {{"axis", 0}});
        const Value ways = g_.cast(g_.joined({before, depths - before}), Type::Float);
        return g_.scan(ways, firstState(), [&](const Value& way, Value state) {
            const Value from =
                g_.apply("Expand", {g_.columns(way, 0, 1), g_.apply("Shape", {g_.columns(state, 0, 1)})});
            const Value length = g_.columns(way, 1, 2);
            const int segments = settings_.segments();
            // Counted from the row, since late depths are too coarse for their difference.
            const auto boundary = [&](int segment) {
                if (segment == 0 || segment == segments)
                    return (segment == 0 ? 0.0 : 1.0) * length;
                return g_.apply("Min", {g_.apply("Max", {g_.constant(settings_.depth.span * segment / segments) - from,
                                                         g_.constant(0)}),
                                        length});
            };
            for (int segment = 0; segment < segments; ++segment)
                state = through(segment, from + boundary(segment), boundary(segment + 1) - boundary(segment), state);
            return state;
        });
    }

    /// A density's flow backwards, from a point of its base to the data.
    Value fromNoise() {
        Value state = firstState();
        const Value one = g_.apply("Expand", {g_.constant(1), g_.apply("Shape", {g_.columns(x_, 0, 1)})});
        x_ = one;
        if (const int classes = settings_.outputs; classes > 1) {
            Grid<float> oneHot(classes, classes);
            for (int c = 0; c < classes; ++c)
                oneHot(c, c) = 1;
            x_ = g_.apply("Gather", {g_.constant(oneHot.values(), {classes, classes}), g_.integerInput("label")});
        }
        const double length = settings_.depth.span / settings_.segments();
        for (int segment = settings_.segments() - 1; segment >= 0; --segment)
            state = through(segment, (segment + 1) * length * one, -length * one, state);
        return g_.columns(state, 0, settings_.inputs);
    }

    Value flow() {
        Value state = firstState();

        const double span = settings_.depth.span;
        const Value end = settings_.adaptiveDepth()
                              ? span / std::numbers::ln2 * g_.apply("Softplus", {net(parts_.depth, x_)})
                              : g_.apply("Expand", {g_.constant(span), g_.apply("Shape", {g_.columns(x_, 0, 1)})});
        const int segments = settings_.segments();
        for (int segment = 0; segment < segments; ++segment) {
            const Value low = clamped(end, span * segment / segments);
            const Value length = (segment + 1 == segments ? end : clamped(end, span * (segment + 1) / segments)) - low;
            state = through(segment, low, length, state);
        }
        return state;
    }

    const Model& model_;
    const Experiment& experiment_;
    const ModelSettings& settings_;
    Architecture parts_;
    Builder g_;
    Value x_;
};

} // namespace

std::string onnxBytes(const Model& model) {
    const TaskLogic& task = taskOf(model.experiment);
    if (model.experiment.model.forcings > 0)
        throw InputError("A dynamics with forcings cannot be exported to ONNX. Export it to PyTorch (.py).");
    // The graph would lack that term, and so take other steps.
    if (task.runningTerm() && !task.followsCurve && !task.hasBase)
        throw InputError("The task \"{}\" cannot be exported to ONNX.", task.name);
    return ModelGraph(model).serialize();
}

} // namespace odescope
