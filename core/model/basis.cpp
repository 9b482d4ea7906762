#include "core/model/basis.h"

#include "core/base/grid.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace odescope {

void evaluateBasis(Basis basis, double span, double s, std::span<float> values, std::span<float> slopes) {
    const double perDepth = span > 0 ? 1 / span : 0;
    const double u = s * perDepth;
    const auto put = [&](int j, double value, double slope) {
        if (j < count(values))
            values[j] = static_cast<float>(value);
        if (j < count(slopes))
            slopes[j] = static_cast<float>(slope * perDepth);
    };
    put(0, 1, 0);

    if (basis == Basis::Fourier) {
        const double turn = 2 * std::numbers::pi;
        const double firstCosine = std::cos(turn * u);
        const double firstSine = std::sin(turn * u);
        double cosine = firstCosine;
        double sine = firstSine;
        for (int harmonic = 1; 2 * harmonic - 1 < count(values); ++harmonic) {
            put(2 * harmonic - 1, cosine, -turn * harmonic * sine);
            put(2 * harmonic, sine, turn * harmonic * cosine);
            sine = sine * firstCosine + std::exchange(cosine, cosine * firstCosine - sine * firstSine) * firstSine;
        }
        return;
    }

    // Both families follow P(j+1) = a · x · P(j) − b · P(j−1), and so do their derivatives.
    const double x = 2 * std::clamp(u, 0.0, 1.0) - 1;
    const double perU = u >= 0 && u <= 1 ? 2 : 0;
    std::array<double, 2> before{1, 0};
    std::array<double, 2> present{x, 1};
    for (int j = 1; j < count(values); ++j) {
        put(j, present[0], present[1] * perU);
        const double a = basis == Basis::Chebyshev ? 2 : (2.0 * j + 1) / (j + 1);
        const double b = a - 1;
        before = std::exchange(present,
                               {a * x * present[0] - b * before[0], a * (present[0] + x * present[1]) - b * before[1]});
    }
}

int segmentAt(const ModelSettings& model, double s) {
    const double position = model.depth.span > 0 ? s / model.depth.span * model.segments() : 0;
    return static_cast<int>(std::clamp(position, 0.0, model.segments() - 1.0));
}

std::vector<float> setWeightsAt(const ModelSettings& model, double s) {
    const bool galerkin = model.variance.kind == VarianceKind::Galerkin;
    std::vector<float> weights(galerkin ? model.variance.terms : model.segments());
    if (galerkin)
        evaluateBasis(model.variance.basis, model.depth.span, s, weights);
    else
        weights[segmentAt(model, s)] = 1;
    return weights;
}

} // namespace odescope
