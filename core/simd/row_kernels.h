#pragma once

#include "core/simd/lanes.h"

#include <span>

/// Lane-wise arithmetic on runs of rows, compiled for each SIMD target and chosen at run time.
namespace odescope::kernels {

/// A run of rows with its weight in a sum.
struct Term {
    float weight;
    const Lanes* rows;
};

/// out = base + scale · Σ weight · rows. A null `base` is zero; `out` may be any of the inputs. Every run has `rows`
/// rows, and `scale` has one factor for each lane.
void combine(Lanes* out, const Lanes* base, const Lanes& scale, std::span<const Term> terms, int rows);

/// out = scale · in
inline void scaleRows(Lanes* out, const Lanes& scale, const Lanes* in, int rows) {
    const Term term{1, in};
    combine(out, nullptr, scale, {&term, 1}, rows);
}

/// out += scale · in
inline void addScaledRows(Lanes* out, const Lanes& scale, const Lanes* in, int rows) {
    const Term term{1, in};
    combine(out, out, scale, {&term, 1}, rows);
}

/// out += in
void addRows(Lanes* out, const Lanes* in, int rows);

/// sum += Σ over rows of a · b
void addDot(Lanes& sum, const Lanes* a, const Lanes* b, int rows);

/// Copies the chosen lanes and leaves the others.
void copyLanes(Lanes* to, const Lanes* from, LaneMask chosen, int rows);

/// The mean over rows of (error / (atol + rtol · max(|a|, |b|)))²; NaN where `b` is not finite.
Lanes scaledMeanSquare(const Lanes* error, const Lanes* a, const Lanes* b, float atol, float rtol, int rows);

/// base to the power of `exponent`, for a base clamped to [1e-30, 1e30].
Lanes power(const Lanes& base, float exponent);

/// out += factor · in, on plain numbers.
void addScaled(float* out, float factor, const float* in, int size);

} // namespace odescope::kernels
