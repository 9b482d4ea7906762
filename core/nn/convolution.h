#pragma once

#include "core/nn/dense_kernels.h"
#include "core/nn/pixel_layout.h"

namespace odescope {

/// A 3×3 convolution with zero padding and no bias. Its filters and their gradient are in Winograd's form.
struct Convolution {
    const PixelLayout& layout;
    int inputs;
    int outputs;

    void forward(const float* filters, const Lanes* in, Lanes* out) const;
    void reverse(const float* filters, const Lanes* outBar, Lanes* inBar) const;
    void addGradient(const Lanes* in, const Lanes* outBar, float* gradient,
                     std::vector<kernels::OuterPair>& pairs) const;
};

} // namespace odescope
