#include "tests/support/reference_layer.h"

#include <cmath>
#include <numeric>

namespace odescope::test {
namespace {

using Vector = std::vector<double>;

/// A dense layer is a 1×1 convolution of one pixel.
Vector convolved(const Net::Layer& layer, const double* parameters, const double* in, ImageShape shape, int reach) {
    Vector out(layer.outputs * shape.pixels());
    const double* weight = parameters + layer.weights;
    for (int o = 0; o < layer.outputs; ++o) {
        double* const plane = &out[o * shape.pixels()];
        std::fill_n(plane, shape.pixels(), layer.end > layer.bias ? parameters[layer.bias + o] : 0);
        for (int i = 0; i < layer.inputs; ++i)
            for (int down = -reach; down <= reach; ++down)
                for (int right = -reach; right <= reach; ++right, ++weight)
                    for (int y = std::max(0, -down); y < shape.height - std::max(0, down); ++y)
                        for (int x = std::max(0, -right); x < shape.width - std::max(0, right); ++x)
                            plane[y * shape.width + x] +=
                                *weight * in[(i * shape.height + y + down) * shape.width + x + right];
    }
    return out;
}

Vector normalized(const Net::Layer& layer, const Vector& parameters, Vector values, int pixels) {
    for (int c = 0; c < layer.outputs; ++c) {
        const std::span plane(&values[c * pixels], pixels);
        const double mean = std::accumulate(plane.begin(), plane.end(), 0.0) / pixels;
        double variance = 0;
        for (const double value : plane)
            variance += (value - mean) * (value - mean) / pixels;
        for (double& value : plane)
            value = parameters[layer.weights + c] * (value - mean) / std::sqrt(variance + 1e-5) +
                    parameters[layer.bias + c];
    }
    return values;
}

Vector pooled(int channels, const Vector& in, ImageShape shape) {
    Vector out;
    for (int cell = 0; cell < 16 * channels; ++cell) {
        const auto within = [](int pixel, int side, int quarter) {
            return 4 * (pixel + 1) > quarter * side && 4 * pixel < (quarter + 1) * side;
        };
        double sum = 0;
        int taken = 0;
        for (int i = 0; i < shape.pixels(); ++i)
            if (within(i / shape.width, shape.height, cell / 4 % 4) && within(i % shape.width, shape.width, cell % 4)) {
                sum += in[cell / 16 * shape.pixels() + i];
                ++taken;
            }
        out.push_back(sum / taken);
    }
    return out;
}

} // namespace

Vector referenceLayer(const Net::Layer& layer, const Vector& parameters, const Vector& in, ImageShape shape) {
    using Kind = Net::LayerKind;
    if (layer.kind == Kind::Norm)
        return normalized(layer, parameters, in, shape.pixels());
    if (layer.kind == Kind::Pool)
        return pooled(layer.inputs, in, shape);
    return convolved(layer, parameters.data(), in.data(), layer.kind == Kind::Dense ? ImageShape{1, 1} : shape,
                     layer.kind == Kind::Conv3 ? 1 : 0);
}

} // namespace odescope::test
