#pragma once

#include "core/config/experiment.h"

#include <span>

namespace odescope {

inline constexpr int maxBasisTerms = 64;

/// The Galerkin functions ψ_j at depth `s`, and if `slopes` has room, their derivatives by s. It fills as many terms as
/// `values` holds, and the first is 1. Fourier terms go on as cos, sin, cos and so on, with the period `span`.
/// Polynomials are laid over [0, span], and are constant outside it.
void evaluateBasis(Basis basis, double span, double s, std::span<float> values, std::span<float> slopes = {});

/// The weight of each of the field's parameter sets in θ(s), for any kind of depth variance.
std::vector<float> setWeightsAt(const ModelSettings& model, double s);

/// The segment that holds depth `s`; the last goes on past the span.
int segmentAt(const ModelSettings& model, double s);

} // namespace odescope
