#include "core/nn/dense_net.h"

#include "core/base/grid.h"
#include "core/simd/row_kernels.h"

namespace odescope {

DenseNet::DenseNet(int inputs, std::span<const int> hidden, int outputs, Activation activation, int tangents)
    : activation_(activation) {
    tangents_ = tangents;

    const auto addLevel = [&](int width, bool isHidden) {
        if (!levels_.empty())
            addLayer(LayerKind::Dense, levels_.back().width, width, isHidden);
        levels_.push_back({.width = width,
                           .values = take(frameRows_, width * (1 + tangents)),
                           .gates = take(frameRows_, isHidden && isGated(activation) ? width : 0),
                           .rawTangents = take(frameRows_, isHidden ? width * tangents : 0),
                           .deltas = take(deltaRows_, width * (1 + tangents))});
    };
    addLevel(inputs, false);
    for (const int width : hidden)
        addLevel(width, true);
    addLevel(outputs, false);
    workingCount_ = parameterCount();
    inputRows_ = inputs;
    outputRows_ = outputs;
    outputOffset_ = levels_.back().values;
    outputDeltaOffset_ = levels_.back().deltas;
}

void DenseNet::multiply(Product product, const Layer& layer, NetWeights weights, const Lanes* in, Lanes* out,
                        NetScratch& scratch) const {
    const bool transposed = product == Product::Transposed || product == Product::TransposedTangent;
    const int offset =
        layer.weights + (product == Product::Tangent || product == Product::TransposedTangent ? tangentWeights_ : 0);
    const auto apply = [&](const float* values, Lanes* result) {
        if (transposed)
            kernels::affine({values + offset, layer.inputs, layer.outputs, 1, layer.inputs}, nullptr, in, result);
        else
            kernels::affine({values + offset, layer.outputs, layer.inputs, layer.inputs, 1},
                            product == Product::Affine ? values + layer.bias : nullptr, in, result);
    };
    if (weights.basis.empty()) {
        apply(weights.values, out);
        return;
    }
    const int rows = transposed ? layer.inputs : layer.outputs;
    Lanes* const part = atLeast(scratch.rows, rows);
    const kernels::Term term{1, part};
    for (int j = 0; j < count(weights.basis); ++j) {
        apply(weights.values + j * workingCount_, part);
        kernels::combine(out, j == 0 ? nullptr : out, weights.basis[j], {&term, 1}, rows);
    }
}

kernels::Activated DenseNet::activated(const Level& level, const Lanes* frame) const {
    return {activation_, frame + level.values, frame + level.gates, level.width};
}

void DenseNet::forward(NetWeights weights, Lanes* frame, NetScratch& scratch) const {
    zeroRows(frame + inputRows_, inputRows_ * tangents_);
    for (int t = 0; t < tangents_; ++t)
        frame[(1 + t) * inputRows_ + t] = allLanes(1);

    for (int i = 0; i < count(layers_); ++i) {
        const Level& from = levels_[i];
        const Level& to = levels_[i + 1];
        const bool isHidden = layers_[i].activated;
        multiply(Product::Affine, layers_[i], weights, frame + from.values, frame + to.values, scratch);
        if (isHidden)
            kernels::activate(activation_, frame + to.values, frame + to.gates, to.width);
        for (int t = 0; t < tangents_; ++t) {
            Lanes* const tangent = frame + to.values + (1 + t) * to.width;
            Lanes* const raw = isHidden ? frame + to.rawTangents + t * to.width : tangent;
            multiply(Product::Tangent, layers_[i], weights, frame + from.values + (1 + t) * from.width, raw, scratch);
            if (isHidden)
                kernels::timesSlope(activated(to, frame), raw, tangent);
        }
    }
}

void DenseNet::reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& scratch) const {
    for (int i = count(layers_) - 1; i >= 0; --i) {
        const Level& from = levels_[i + 1];
        const Level& to = levels_[i];
        Lanes* const delta = deltas + to.deltas;
        multiply(Product::Transposed, layers_[i], weights, deltas + from.deltas, delta, scratch);
        if (i == 0)
            break;
        const kernels::Activated layer = activated(to, frame);
        kernels::timesSlope(layer, delta, delta);
        for (int t = 0; t < tangents_; ++t) {
            Lanes* const tangent = delta + (1 + t) * to.width;
            multiply(Product::TransposedTangent, layers_[i], weights, deltas + from.deltas + (1 + t) * from.width,
                     tangent, scratch);
            kernels::addCurvature(layer, frame + to.rawTangents + t * to.width, tangent, delta);
            kernels::timesSlope(layer, tangent, tangent);
        }
    }
}

void DenseNet::addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const {
    for (int i = 0; i < count(layers_); ++i) {
        const Layer& layer = layers_[i];
        for (int copy = 0; copy <= tangents_; ++copy) {
            scratch.pairs.clear();
            for (const Pass& pass : passes)
                scratch.pairs.push_back({pass.deltas + levels_[i + 1].deltas + copy * layer.outputs,
                                         pass.frame + levels_[i].values + copy * layer.inputs});
            kernels::addOuterProducts(scratch.pairs, layer.outputs, layer.inputs,
                                      gradient + layer.weights + (copy > 0 ? tangentWeights_ : 0));
            if (copy == 0)
                kernels::addLaneSums(scratch.pairs, layer.outputs, gradient + layer.bias);
        }
    }
}

void DenseNet::addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const {
    for (int i = 0; i < count(layers_); ++i) {
        const Layer& layer = layers_[i];
        Lanes* const change = atLeast(scratch.scaledDeltas, layer.outputs);
        for (int copy = 0; copy <= tangents_; ++copy) {
            multiply(copy == 0 ? Product::Affine : Product::Tangent, layer, direction,
                     pass.frame + levels_[i].values + copy * layer.inputs, change, scratch);
            kernels::addDot(sum, change, pass.deltas + levels_[i + 1].deltas + copy * layer.outputs, layer.outputs);
        }
    }
}

} // namespace odescope
