#include "core/export/onnx_net.h"

namespace odescope::onnx_graph {
namespace {

using Kind = Net::LayerKind;

Value activated(const Value& u, Activation activation) {
    constexpr std::array operations{"Tanh", "Softplus", "Sigmoid", "Elu", "Relu"};
    const Value result = u.builder->apply(operations[static_cast<int>(activation)], {u});
    return activation == Activation::Silu ? u * result : result;
}

/// ONNX has no adaptive pooling, but it is a matrix product.
Value pooled(const Value& h, ImageShape shape) {
    Builder& g = *h.builder;
    Grid<float> shares(shape.pixels(), poolCells);
    forEachPooled(shape, [&](int cell, int pixel, float share) { shares(pixel, cell) = share; });
    return g.reshaped(
        g.apply("MatMul", {g.reshaped(h, {0, 0, -1}), g.constant(shares.values(), {shape.pixels(), poolCells})}),
        {0, -1});
}

Value applyLayer(const Net::Layer& layer, std::span<const float> parameters, const Value& h) {
    Builder& g = *h.builder;
    Values inputs{h, g.constant(parameters.subspan(layer.weights, layer.bias - layer.weights), layer.weightShape())};
    if (layer.end > layer.bias)
        inputs.push_back(g.constant(parameters.subspan(layer.bias, layer.outputs), {layer.outputs}));
    if (layer.kind == Kind::Dense)
        return g.apply("Gemm", inputs, {{"transB", 1}});
    if (layer.kind == Kind::Norm)
        return g.apply("InstanceNormalization", inputs);
    return g.apply("Conv", inputs, {{"pads", Integers(4, layer.kind == Kind::Conv3 ? 1 : 0)}});
}

} // namespace

Value applyNet(const Model& model, const Part& part, const Value& input, int set, const Values& mix) {
    Builder& g = *input.builder;
    const ModelSettings& settings = model.experiment.model;
    const ImageShape shape = settings.imageShape();
    const bool images = settings.takesImages();
    const std::span<const Net::Layer> layers = part.net->layers();
    Value h = images ? g.reshaped(input, {0, -1, shape.height, shape.width}) : input;
    for (const Net::Layer& layer : layers) {
        if (layer.kind == Kind::Pool) {
            h = pooled(h, shape);
            continue;
        }
        // A norm passes on the channels that it does not take.
        const int channels = layer.kind == Kind::Norm ? (&layer + 1)->inputs : layer.inputs;
        const Value in = channels > layer.inputs ? g.columns(h, 0, layer.inputs) : h;
        const auto withSet = [&](int index) {
            return applyLayer(layer, std::span(model.weights).subspan(part.offset + index * part.net->parameterCount()),
                              in);
        };
        Value out = withSet(set);
        for (int j = 1; j < count(mix); ++j)
            out = out + (images ? g.reshaped(mix[j], {-1, 1, 1, 1}) : mix[j]) * withSet(j);
        if (channels > layer.inputs)
            out = g.joined({out, g.columns(h, layer.inputs, channels)});
        h = layer.activated ? activated(out, settings.field.activation) : out;
    }
    return images ? g.reshaped(h, {0, -1}) : h;
}

} // namespace odescope::onnx_graph
