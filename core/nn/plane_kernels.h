#pragma once

#include "core/nn/pixel_layout.h"

/// Arithmetic on whole planes, compiled for each SIMD target and chosen at run time.
namespace odescope::kernels {

/// As in PyTorch's GroupNorm.
inline constexpr float normEpsilon = 1e-5F;

/// What a normalization found of one plane.
struct Moments {
    float mean;
    float inverseDeviation;
};

/// The cotangents of a normalization's scale and shift.
struct NormGradient {
    float scale;
    float shift;
};

/// out = scale · (in − mean) / deviation + shift, over the pixels of one plane. Each plane has layout.rows() rows.
/// Places without a pixel become zero.
Moments normalize(const PixelLayout& layout, const Lanes* in, float scale, float shift, Lanes* out);

/// Its reverse, which overwrites `inBar`. `in`, `moments` and `scale` are those of the forward call. `outBar` must be
/// zero where no pixel lies.
NormGradient normalizeBack(const PixelLayout& layout, const Lanes* in, Moments moments, float scale,
                           const Lanes* outBar, Lanes* inBar);

/// Zeroes the places that hold no pixel.
void keepInside(const PixelLayout& layout, Lanes* planes, int channels);

} // namespace odescope::kernels
