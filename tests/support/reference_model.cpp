#include "tests/support/reference_model.h"

#include "core/data/curve.h"
#include "core/model/architecture.h"
#include "tests/support/reference_layer.h"

#include <cmath>
#include <functional>
#include <numbers>

namespace odescope::test {
namespace {

using Vector = std::vector<double>;
using std::numbers::pi;

Vector joined(Vector a, const Vector& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Vector plus(Vector a, double factor, const Vector& b) {
    for (size_t i = 0; i < a.size(); ++i)
        a[i] += factor * b[i];
    return a;
}

double activated(Activation activation, double u) {
    const std::array values{std::tanh(u), std::log1p(std::exp(u)), u / (1 + std::exp(-u)), u > 0 ? u : std::expm1(u),
                            std::max(u, 0.0)};
    return values[static_cast<int>(activation)];
}

class OneSample {
public:
    OneSample(const Model& model, const Architecture& architecture, const Vector& weights, Vector x, int label)
        : experiment_(model.experiment), model_(experiment_.model), parts_(architecture), weights_(weights),
          x_(std::move(x)), label_(label), pixels_(model_.pixels()), size_(model_.stateSize() * pixels_) {}

    double loss(std::span<const float> target, bool converged) const {
        const double span = model_.depth.span;
        const double end =
            model_.adaptiveDepth() ? span * std::log1p(std::exp(net(parts_.depth, x_)[0])) / std::numbers::ln2 : span;
        Vector state = joined(start(), {0, 0, 0});
        const int segments = model_.segments();
        // A norm makes a channel that starts at zero turn sharply, so converged solves of images start with short
        // steps.
        const bool graded = converged && model_.takesImages();
        const int steps = graded ? 150 : converged ? 48 : experiment_.solver.steps;
        const auto share = [&](int i) { return std::pow(static_cast<double>(i) / steps, graded ? 3 : 1); };
        for (int segment = 0; segment < segments && span * segment / segments < end; ++segment) {
            const double from = span * segment / segments;
            const double to = segment + 1 == segments ? end : std::min(end, span * (segment + 1) / segments);
            // Polynomial bases have a kink at the span, which a converged solve must not step over.
            const double kink = converged ? std::clamp(span, from, to) : to;
            for (const auto& [a, b] : {std::pair(from, kink), std::pair(kink, to)})
                for (int i = 0; i < steps && a < b; ++i)
                    state = step(converged ? Method::Rk4 : experiment_.solver.method, segment, a + (b - a) * share(i),
                                 (b - a) * (share(i + 1) - share(i)), state);
        }
        return terminalLoss(state, target, end) + experiment_.training.kinetic * state[size_ + 2];
    }

    /// The sums over a series of its squared errors, and of the squared field.
    std::pair<double, double> sumsOver(const Record& record, const Stretch& series, bool converged) {
        Vector state = joined(start(), {0, 0, 0});
        double squares = 0;
        for (int row = series.first + 1; row <= series.last(); ++row) {
            const double from = record.depths[row - 1];
            const double to = record.depths[row];
            forcings_ = [&, row, from, to](double s) {
                Vector now;
                for (int c = 0; c < model_.forcings; ++c)
                    now.push_back(
                        std::lerp(record.forcings(row - 1, c), record.forcings(row, c), (s - from) / (to - from)));
                return now;
            };
            // Boundaries of segments, and for a converged solve the kinks of the polynomial bases at 0 and at the span.
            std::vector<double> stops{from, to};
            for (int segment = converged ? 0 : 1; segment < model_.segments() + (converged ? 1 : 0); ++segment)
                stops.push_back(std::clamp(model_.depth.span * segment / model_.segments(), from, to));
            std::ranges::sort(stops);
            const int steps = converged ? 16 : experiment_.solver.steps;
            for (size_t i = 1; i < stops.size(); ++i) {
                const double h = (stops[i] - stops[i - 1]) / steps;
                const int segment =
                    std::clamp(static_cast<int>((stops[i] + stops[i - 1]) / 2 / model_.depth.span * model_.segments()),
                               0, model_.segments() - 1);
                for (int n = 0; n < steps && h > 0; ++n)
                    state = step(converged ? Method::Rk4 : experiment_.solver.method, segment, stops[i - 1] + n * h, h,
                                 state);
            }
            for (int c = 0; c < model_.outputs; ++c)
                squares +=
                    std::isnan(record.values(row, c)) ? 0 : std::pow(readout(state)[c] - record.values(row, c), 2);
        }
        return {squares, state[size_ + 2]};
    }

private:
    Vector net(const Part& part, Vector values, const Vector& mix = {1}) const {
        if (!part.exists())
            return values;
        const int size = part.net->parameterCount();
        Vector mixed(size);
        for (int j = 0; j < count(mix); ++j)
            for (int i = 0; i < size && mix[j] != 0; ++i)
                mixed[i] += mix[j] * weights_[part.offset + j * size + i];
        for (const Net::Layer& layer : part.net->layers()) {
            values = referenceLayer(layer, mixed, values, model_.imageShape());
            for (double& value : values)
                value = layer.activated ? activated(model_.field.activation, value) : value;
        }
        return values;
    }

    Vector start() const {
        Vector q = x_;
        if (parts_.input.exists())
            q = joined(model_.augmentation.keepInput ? x_ : Vector{}, net(parts_.input, x_));
        q.resize(model_.positionSize() * pixels_);
        if (parts_.start.exists())
            q = joined(q, net(parts_.start, x_));
        q.resize(size_);
        return q;
    }

    Vector field(int segment, double s, Vector z) const {
        z.resize(size_);
        Vector oneHot(model_.outputs);
        oneHot[label_] = 1;
        if (model_.dataControl)
            z = joined(z, experiment_.task == Task::Density ? oneHot : x_);
        if (forcings_)
            z = joined(z, forcings_(s));
        if (model_.variance.kind == VarianceKind::Concat)
            z.insert(z.end(), pixels_, s);
        Vector mix(parts_.field.sets);
        mix[segment] = 1;
        const double u = s / model_.depth.span;
        const double t = 2 * std::clamp(u, 0.0, 1.0) - 1;
        for (int j = 1; j < count(mix) && model_.variance.kind == VarianceKind::Galerkin; ++j) {
            const std::array values{j % 2 == 1 ? std::cos(pi * (j + 1) * u) : std::sin(pi * j * u),
                                    std::cos(j * std::acos(t)), std::legendre(j, t)};
            mix[j] = values[static_cast<int>(model_.variance.basis)];
        }
        return net(parts_.field, z, mix);
    }

    Vector readout(Vector z) const {
        z.resize(parts_.output.exists() ? size_ : model_.outputs);
        return net(parts_.output, z);
    }

    /// The state is z, then the integrals of the trace, the tracking error and the squared field.
    Vector slope(int segment, double s, const Vector& state) const {
        const Vector f = field(segment, s, state);
        Vector result = f;
        result.resize(state.size());
        const int k = model_.higherOrderSize() * pixels_;
        for (int level = 0; model_.order.degree > 1 && level < model_.order.degree; ++level)
            for (int i = 0; i < k; ++i)
                result[level == 0 ? i : count(f) + (level - 1) * k + i] =
                    level + 1 == model_.order.degree ? f[i] : state[count(f) + level * k + i];
        for (int d = 0; d < size_ && experiment_.task == Task::Density; ++d) {
            Vector unit(state.size());
            unit[d] = 1e-4;
            result[size_] +=
                (field(segment, s, plus(state, 1, unit))[d] - field(segment, s, plus(state, -1, unit))[d]) / 2e-4;
        }
        for (int d = 0; d < model_.outputs && experiment_.task == Task::Tracking; ++d)
            result[size_ + 1] +=
                std::pow(readout(state)[d] - curveAt(experiment_.data.curve, model_.depth.span, s, d).value, 2);
        for (const double value : f)
            result[size_ + 2] += value * value;
        return result;
    }

    Vector step(Method method, int segment, double s, double h, const Vector& z) const {
        const Vector a = slope(segment, s, z);
        const auto half = [&](const Vector& along) { return slope(segment, s + h / 2, plus(z, h / 2, along)); };
        // Here and below there is no default, so that what is new cannot compile without its reference.
        switch (method) {
        case Method::Euler:
            return plus(z, h, a);
        case Method::Midpoint:
            return plus(z, h, half(a));
        case Method::Rk4: {
            const Vector b = half(a);
            const Vector c = half(b);
            const Vector d = slope(segment, s + h, plus(z, h, c));
            return plus(plus(plus(plus(z, h / 6, a), h / 3, b), h / 3, c), h / 6, d);
        }
        case Method::Dopri5:
        case Method::Tsit5:
        case Method::Bosh3:
            break;
        }
        throw std::logic_error("Adaptive methods are compared with a converged solve");
    }

    double terminalLoss(const Vector& state, std::span<const float> target, double end) const {
        double sum = 0;
        switch (experiment_.task) {
        case Task::Classification: {
            const Vector y = readout(state);
            for (const double logit : y)
                sum += std::exp(logit);
            return std::log(sum) - y[label_];
        }
        case Task::Regression: {
            const Vector y = readout(state);
            for (int c = 0; c < count(y); ++c)
                sum += std::pow(y[c] - target[c], 2) / count(y);
            return sum;
        }
        case Task::Tracking:
            return state[size_ + 1] / end;
        case Task::Density:
            for (int d = 0; d < size_; ++d)
                sum += std::pow((state[d] - model_.base.means[label_][d]) / model_.base.deviation, 2) / 2 +
                       std::log(model_.base.deviation * std::sqrt(2 * pi));
            return sum - state[size_];
        case Task::Dynamics:
        case Task::Auto:
            break;
        }
        throw std::logic_error("The task has no loss at the end");
    }

    const Experiment& experiment_;
    const ModelSettings& model_;
    const Architecture& parts_;
    const Vector& weights_;
    Vector x_;
    int label_;
    int pixels_;
    int size_;
    std::function<Vector(double)> forcings_;
};

double seriesLoss(const Model& model, const Vector& weights, const Samples& samples, bool converged) {
    const Architecture architecture(model.experiment);
    const Record& record = *samples.record;
    double squares = 0;
    double cells = 0;
    double motion = 0;
    double time = 0;
    for (const Stretch& series : samples.stretches) {
        const Vector x(record.values.row(series.first).begin(), record.values.row(series.first).end());
        const auto sums = OneSample(model, architecture, weights, x, 0).sumsOver(record, series, converged);
        squares += sums.first;
        motion += sums.second;
        time += record.depths[series.last()] - record.depths[series.first];
        for (int row = series.first + 1; row <= series.last(); ++row)
            for (const float value : record.values.row(row))
                cells += std::isnan(value) ? 0 : 1;
    }
    return squares / cells + model.experiment.training.kinetic * motion / time;
}

} // namespace

double referenceLoss(const Model& model, const std::vector<double>& weights, const Samples& samples, bool converged) {
    const Architecture architecture(model.experiment);
    double sum = 0;
    if (samples.record)
        return seriesLoss(model, weights, samples, converged);
    for (int row = 0; row < samples.size(); ++row) {
        Vector x(samples.inputs.row(row).begin(), samples.inputs.row(row).end());
        for (int i = 0; samples.images && i < samples.images->bytes.columns(); ++i)
            x.push_back(model.encoding.inputs.encode(i / samples.images->shape.pixels(),
                                                     samples.images->bytes(row, i) / 255.0));
        sum +=
            OneSample(model, architecture, weights, x, samples.labels[row]).loss(samples.targets.row(row), converged);
    }
    return sum / samples.size();
}

} // namespace odescope::test
