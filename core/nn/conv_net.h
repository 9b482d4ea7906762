#pragma once

#include "core/nn/net.h"
#include "core/nn/pixel_layout.h"

#include <memory>

namespace odescope {

/// A net on one image, whose channels are planes of a PixelLayout. Behind a pooling layer, each value has a row of its
/// own and stands in its first lane. The working weights hold the 3×3 filters in Winograd's form. It ignores
/// NetWeights::basis in forward() and reverse(), so the caller mixes the sets first.
class ConvNet final : public Net {
public:
    using Layout = std::shared_ptr<const PixelLayout>;

    /// 3×3 convolutions with the activation between them.
    static ConvNet lift(const Layout& layout, int inputs, std::span<const int> hidden, int outputs,
                        Activation activation);
    /// A norm of the `states`, activated 3×3 convolutions, a norm and a 1×1 convolution. The `extras` join behind the
    /// first norm, which would erase a constant channel.
    static ConvNet field(const Layout& layout, int states, int extras, std::span<const int> hidden, int outputs,
                         Activation activation);
    /// A 1×1 convolution to a few channels, pooling, and dense layers.
    static ConvNet head(const Layout& layout, int inputs, std::span<const int> hidden, int outputs,
                        Activation activation);

    void expand(const float* parameters, float* working) const override;
    void contract(const float* parameters, const float* workingGradient, float* gradient) const override;
    void forward(NetWeights weights, Lanes* frame, NetScratch& scratch) const override;
    void reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& scratch) const override;
    void addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const override;
    void addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const override;

private:
    /// Row offsets of what a layer gives; the first level is the input.
    struct Level {
        int channels;
        int channelRows;
        int values;
        int gates;
        int deltas;
        int moments;       ///< in the frame, one row for each channel of a norm
        int normGradients; ///< likewise in the deltas
        int working;       ///< the layer's offset among the working weights

        int rows() const { return channels * channelRows; }
    };

    ConvNet(Layout layout, int inputs, Activation activation);
    /// A norm takes the first `outputs` channels, and passes the others on.
    void append(LayerKind kind, int outputs, bool activated = false);
    void apply(int index, const float* weights, Lanes* frame) const;
    void applyBack(int index, const float* weights, const Lanes* frame, Lanes* deltas) const;
    void addLayerGradient(int index, Pass pass, float* gradient, NetScratch& scratch) const;

    Layout layout_;
    Activation activation_;
    std::vector<Level> levels_;
};

} // namespace odescope
