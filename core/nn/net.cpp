#include "core/nn/net.h"

#include <numeric>

namespace odescope {

std::vector<std::int64_t> Net::Layer::weightShape() const {
    switch (kind) {
    case LayerKind::Dense:
        return {outputs, inputs};
    case LayerKind::Conv1:
        return {outputs, inputs, 1, 1};
    case LayerKind::Conv3:
        return {outputs, inputs, 3, 3};
    case LayerKind::Norm:
        return {outputs};
    case LayerKind::Pool:
        break;
    }
    return {0};
}

const Net::Layer& Net::addLayer(LayerKind kind, int inputs, int outputs, bool activated) {
    Layer layer{kind, inputs, outputs, activated, parameterCount(), 0, 0};
    const std::vector<std::int64_t> shape = layer.weightShape();
    layer.bias = layer.weights + std::accumulate(shape.begin(), shape.end(), 1, std::multiplies<int>());
    layer.end = layer.bias + (kind == LayerKind::Conv3 || kind == LayerKind::Pool ? 0 : outputs);
    return layers_.emplace_back(layer);
}

void Net::expand(const float* parameters, float* working) const {
    std::copy_n(parameters, parameterCount(), working);
}

void Net::contract(const float* /*parameters*/, const float* workingGradient, float* gradient) const {
    std::copy_n(workingGradient, parameterCount(), gradient);
}

} // namespace odescope
