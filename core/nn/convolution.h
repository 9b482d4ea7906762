#pragma once

#include "core/nn/dense_kernels.h"
#include "core/nn/pixel_layout.h"

namespace odescope {

/// A 3×3 convolution with zero padding and no bias. Its filters and their gradient are in Winograd's form. They have 36
/// · outputs · inputs values; see kernels::transformFilters(). `in` and `inBar` are `inputs` planes of layout.rows()
/// rows each, and `out` and `outBar` are `outputs` such planes.
struct Convolution {
    const PixelLayout& layout;
    int inputs;
    int outputs;

    /// Overwrites `out`. Places without a pixel are not zeroed; see kernels::keepInside().
    void forward(const float* filters, const Lanes* in, Lanes* out) const;
    /// Overwrites `inBar`.
    void reverse(const float* filters, const Lanes* outBar, Lanes* inBar) const;
    /// Adds to `gradient`. `pairs` is scratch.
    void addGradient(const Lanes* in, const Lanes* outBar, float* gradient,
                     std::vector<kernels::OuterPair>& pairs) const;
};

} // namespace odescope
