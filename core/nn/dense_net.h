#pragma once

#include "core/nn/net.h"

namespace odescope {

/// Linear layers with an activation between them, on one sample in each lane.
///
/// With `tangents` it also carries the derivative along each of its first inputs, as further copies behind the value.
class DenseNet : public Net {
public:
    DenseNet(int inputs, std::span<const int> hidden, int outputs, Activation activation, int tangents = 0);

    void forward(NetWeights weights, Lanes* frame, NetScratch& scratch) const override;
    void reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& scratch) const override;
    void addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const override;
    void addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const override;

protected:
    /// Where the weights that the tangents go through begin among the working weights. They are laid out as the
    /// parameters.
    int tangentWeights_ = 0;

private:
    /// Row offsets of what lies between two layers.
    struct Level {
        int width;
        int values;
        int gates;
        int rawTangents; ///< before the activation's slope is applied
        int deltas;
    };
    enum class Product { Affine, Transposed, Tangent, TransposedTangent };

    void multiply(Product product, const Layer& layer, NetWeights weights, const Lanes* in, Lanes* out,
                  NetScratch& scratch) const;
    kernels::Activated activated(const Level& level, const Lanes* frame) const;

    std::vector<Level> levels_;
    Activation activation_;
};

} // namespace odescope
