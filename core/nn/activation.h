#pragma once

#include "core/simd/lanes.h"

namespace odescope {

enum class Activation { Tanh, Softplus, Silu, Elu, Relu };

/// Whether the derivatives need sigmoid(u), the gate, kept beside the activated value.
constexpr bool isGated(Activation activation) {
    return activation == Activation::Softplus || activation == Activation::Silu;
}

namespace kernels {

/// What the forward pass left of one hidden layer; enough for the first and second derivative.
struct Activated {
    Activation activation;
    const Lanes* values;
    const Lanes* gates;
    int rows;
};

/// values = σ(values). `gates` is written only for gated activations. Both have `rows` rows.
void activate(Activation activation, Lanes* values, Lanes* gates, int rows);

/// out = σ′ · in, which may be in place.
void timesSlope(const Activated& layer, const Lanes* in, Lanes* out);

/// out += σ″ · a · b
void addCurvature(const Activated& layer, const Lanes* a, const Lanes* b, Lanes* out);

} // namespace kernels
} // namespace odescope
