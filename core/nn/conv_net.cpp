#include "core/nn/conv_net.h"

#include "core/base/grid.h"
#include "core/nn/convolution.h"
#include "core/nn/plane_kernels.h"
#include "core/nn/winograd.h"

#include <numeric>

namespace odescope {
namespace {

/// What a head pools, as in the paper.
constexpr int headChannels = 6;

} // namespace

ConvNet::ConvNet(Layout layout, int inputs, Activation activation)
    : layout_(std::move(layout)), activation_(activation), levels_{{inputs, layout_->rows()}} {
    frameRows_ = deltaRows_ = inputRows_ = levels_[0].rows();
}

void ConvNet::append(LayerKind kind, int outputs, bool activated) {
    const Level before = levels_.back();
    const bool norm = kind == LayerKind::Norm;
    const Layer& layer = addLayer(kind, norm ? outputs : before.channels, outputs, activated);
    Level level{norm ? before.channels : outputs, kind == LayerKind::Pool ? 1 : before.channelRows};
    outputRows_ = level.rows();
    outputOffset_ = level.values = take(frameRows_, level.rows());
    outputDeltaOffset_ = level.deltas = take(deltaRows_, level.rows());
    level.gates = take(frameRows_, activated && isGated(activation_) ? level.rows() : 0);
    level.moments = take(frameRows_, norm ? outputs : 0);
    level.normGradients = take(deltaRows_, norm ? outputs : 0);
    level.working = take(workingCount_, kind == LayerKind::Conv3 ? PixelLayout::patchSize * layer.inputs * outputs
                                                                 : layer.end - layer.weights);
    levels_.push_back(level);
}

ConvNet ConvNet::lift(const Layout& layout, int inputs, std::span<const int> hidden, int outputs,
                      Activation activation) {
    ConvNet net(layout, inputs, activation);
    for (const int channels : hidden)
        net.append(LayerKind::Conv3, channels, true);
    net.append(LayerKind::Conv3, outputs);
    return net;
}

ConvNet ConvNet::field(const Layout& layout, int states, int extras, std::span<const int> hidden, int outputs,
                       Activation activation) {
    ConvNet net(layout, states + extras, activation);
    net.append(LayerKind::Norm, states);
    for (const int channels : hidden)
        net.append(LayerKind::Conv3, channels, true);
    if (!hidden.empty())
        net.append(LayerKind::Norm, hidden.back());
    net.append(LayerKind::Conv1, outputs);
    return net;
}

ConvNet ConvNet::head(const Layout& layout, int inputs, std::span<const int> hidden, int outputs,
                      Activation activation) {
    ConvNet net(layout, inputs, activation);
    net.append(LayerKind::Conv1, headChannels);
    net.append(LayerKind::Pool, headChannels * poolCells);
    for (const int units : hidden)
        net.append(LayerKind::Dense, units, true);
    net.append(LayerKind::Dense, outputs);
    return net;
}

void ConvNet::expand(const float* parameters, float* working) const {
    for (int i = 0; i < count(layers_); ++i) {
        const Layer& layer = layers_[i];
        float* const out = working + levels_[i + 1].working;
        if (layer.kind == LayerKind::Conv3)
            kernels::transformFilters(parameters + layer.weights, layer.inputs * layer.outputs, out);
        else
            std::copy(parameters + layer.weights, parameters + layer.end, out);
    }
}

void ConvNet::contract(const float* /*parameters*/, const float* workingGradient, float* gradient) const {
    for (int i = 0; i < count(layers_); ++i) {
        const Layer& layer = layers_[i];
        const float* const in = workingGradient + levels_[i + 1].working;
        if (layer.kind == LayerKind::Conv3)
            kernels::transformFiltersBack(in, layer.inputs * layer.outputs, gradient + layer.weights);
        else
            std::copy_n(in, layer.end - layer.weights, gradient + layer.weights);
    }
}

void ConvNet::apply(int index, const float* weights, Lanes* frame) const {
    const Layer& layer = layers_[index];
    const Level& to = levels_[index + 1];
    const int step = levels_[index].channelRows;
    const Lanes* const in = frame + levels_[index].values;
    Lanes* const out = frame + to.values;
    const float* const bias = weights + layer.bias - layer.weights;
    switch (layer.kind) {
    case LayerKind::Conv3:
        Convolution{*layout_, layer.inputs, layer.outputs}.forward(weights, in, out);
        break;
    case LayerKind::Dense:
    case LayerKind::Conv1:
        for (int r = 0; r < step; ++r)
            kernels::affine(kernels::Matrix::rowMajor(weights, layer.outputs, layer.inputs), bias, in + r, out + r,
                            step);
        break;
    case LayerKind::Norm:
        for (int c = 0; c < layer.outputs; ++c) {
            const kernels::Moments found =
                kernels::normalize(*layout_, in + c * step, weights[c], bias[c], out + c * step);
            frame[to.moments + c] = {{found.mean, found.inverseDeviation}};
        }
        copyRows(out + layer.outputs * step, in + layer.outputs * step, (to.channels - layer.outputs) * step);
        break;
    case LayerKind::Pool:
        zeroRows(out, to.rows());
        for (int c = 0; c < layer.inputs; ++c)
            forEachPooled(layout_->shape(), [&](int cell, int pixel, float share) {
                out[c * poolCells + cell][0] += share * numberAt(in + c * step, layout_->places()[pixel]);
            });
        break;
    }
}

void ConvNet::applyBack(int index, const float* weights, const Lanes* frame, Lanes* deltas) const {
    const Layer& layer = layers_[index];
    const Level& from = levels_[index];
    const Level& to = levels_[index + 1];
    const int step = from.channelRows;
    const Lanes* const outBar = deltas + to.deltas;
    Lanes* const inBar = deltas + from.deltas;
    switch (layer.kind) {
    case LayerKind::Conv3:
        Convolution{*layout_, layer.inputs, layer.outputs}.reverse(weights, outBar, inBar);
        break;
    case LayerKind::Dense:
    case LayerKind::Conv1:
        for (int r = 0; r < step; ++r)
            kernels::affine(kernels::Matrix::rowMajor(weights, layer.outputs, layer.inputs).transposed(), nullptr,
                            outBar + r, inBar + r, step);
        break;
    case LayerKind::Norm:
        for (int c = 0; c < layer.outputs; ++c) {
            const Lanes& moments = frame[to.moments + c];
            const kernels::NormGradient found =
                kernels::normalizeBack(*layout_, frame + from.values + c * step, {moments[0], moments[1]}, weights[c],
                                       outBar + c * step, inBar + c * step);
            deltas[to.normGradients + c] = {{found.scale, found.shift}};
        }
        copyRows(inBar + layer.outputs * step, outBar + layer.outputs * step, (to.channels - layer.outputs) * step);
        break;
    case LayerKind::Pool:
        zeroRows(inBar, from.rows());
        for (int c = 0; c < layer.inputs; ++c)
            forEachPooled(layout_->shape(), [&](int cell, int pixel, float share) {
                numberAt(inBar + c * step, layout_->places()[pixel]) += share * outBar[c * poolCells + cell][0];
            });
        break;
    }
}

void ConvNet::addLayerGradient(int index, Pass pass, float* gradient, NetScratch& scratch) const {
    const Layer& layer = layers_[index];
    const Level& to = levels_[index + 1];
    const int step = levels_[index].channelRows;
    const Lanes* const in = pass.frame + levels_[index].values;
    const Lanes* const outBar = pass.deltas + to.deltas;
    float* const biasGradient = gradient + layer.bias - layer.weights;
    switch (layer.kind) {
    case LayerKind::Conv3:
        Convolution{*layout_, layer.inputs, layer.outputs}.addGradient(in, outBar, gradient, scratch.pairs);
        break;
    case LayerKind::Dense:
    case LayerKind::Conv1:
        scratch.pairs.clear();
        for (int r = 0; r < step; ++r)
            scratch.pairs.push_back({outBar + r, in + r});
        kernels::addOuterProducts(scratch.pairs, layer.outputs, layer.inputs, gradient, step);
        kernels::addLaneSums(scratch.pairs, layer.outputs, biasGradient, step);
        break;
    case LayerKind::Norm:
        for (int c = 0; c < layer.outputs; ++c) {
            gradient[c] += pass.deltas[to.normGradients + c][0];
            biasGradient[c] += pass.deltas[to.normGradients + c][1];
        }
        break;
    case LayerKind::Pool:
        break;
    }
}

void ConvNet::forward(NetWeights weights, Lanes* frame, NetScratch& /*scratch*/) const {
    for (int i = 0; i < count(layers_); ++i) {
        const Level& level = levels_[i + 1];
        apply(i, weights.values + level.working, frame);
        if (layers_[i].activated)
            kernels::activate(activation_, frame + level.values, frame + level.gates, level.rows());
    }
    if (const Level& last = levels_.back(); last.channelRows > 1)
        kernels::keepInside(*layout_, frame + last.values, last.channels);
}

void ConvNet::reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& /*scratch*/) const {
    for (int i = count(layers_) - 1; i >= 0; --i) {
        const Level& level = levels_[i + 1];
        if (layers_[i].activated)
            kernels::timesSlope({activation_, frame + level.values, frame + level.gates, level.rows()},
                                deltas + level.deltas, deltas + level.deltas);
        applyBack(i, weights.values + level.working, frame, deltas);
    }
}

void ConvNet::addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const {
    for (const Pass& pass : passes)
        for (int i = 0; i < count(layers_); ++i)
            addLayerGradient(i, pass, gradient + levels_[i + 1].working, scratch);
}

void ConvNet::addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const {
    const int rows = workingCount_ / laneCount + 1;
    zeroRows(atLeast(scratch.rows, rows), rows);
    float* const gradient = scratch.rows.data()->data();
    addGradient({&pass, 1}, gradient, scratch);
    for (int j = 0; j < count(direction.basis); ++j)
        sum[0] += direction.basis[j][0] *
                  std::inner_product(gradient, gradient + workingCount_, direction.values + j * workingCount_, 0.0F);
}

} // namespace odescope
