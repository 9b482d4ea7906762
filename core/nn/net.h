#pragma once

#include "core/nn/activation.h"
#include "core/nn/dense_kernels.h"
#include "core/simd/pass.h"

#include <span>
#include <vector>

namespace odescope {

/// The weights for one evaluation. With a basis, lane l uses Σ basis[j][l] · (j-th set of `values`).
struct NetWeights {
    const float* values;
    std::span<const Lanes> basis = {};
};

/// Working memory that any number of nets on one thread may share.
struct NetScratch {
    Rows rows;
    Rows scaledDeltas;
    std::vector<Pass> passes;
    std::vector<kernels::OuterPair> pairs;
};

/// The shape of a dense net, and its passes over a tile. Weights and activations belong to the caller.
///
/// A *frame* holds the input, the hidden activations and the output; *deltas* hold their cotangents. A net with
/// `tangents` also carries the derivative along each of its first inputs, as further copies behind the value.
class Net {
public:
    struct Layer {
        int inputs;
        int outputs;
        int weights; ///< offset of the [outputs, inputs] matrix among the net's parameters
        int bias;
    };

    /// A net that the model does not have.
    Net() = default;
    Net(int inputs, std::span<const int> hidden, int outputs, Activation activation, int tangents = 0);

    bool exists() const { return !layers_.empty(); }
    std::span<const Layer> layers() const { return layers_; }
    int inputs() const { return levels_.front().width; }
    int outputs() const { return levels_.back().width; }
    int parameterCount() const { return parameterCount_; }

    /// Input rows and their cotangents stand at the start of a frame and of the deltas.
    int frameRows() const { return frameRows_; }
    int deltaRows() const { return deltaRows_; }
    int outputOffset() const { return levels_.back().values; }
    int outputDeltaOffset() const { return levels_.back().deltas; }

    void forward(NetWeights weights, Lanes* frame, NetScratch& scratch) const;
    /// From the output's cotangent, which the caller has put in `deltas`, to the input's.
    void reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& scratch) const;
    /// Adds the passes' parameter gradient, summed over lanes.
    void addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const;
    /// Adds the cotangent of a change of the weights along `direction`, lane by lane.
    void addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const;

private:
    /// Row offsets of what lies between two layers.
    struct Level {
        int width;
        int values;
        int gates;
        int rawTangents; ///< before the activation's slope is applied
        int deltas;
    };
    enum class Product { Affine, Linear, Transposed };

    void multiply(Product product, const Layer& layer, NetWeights weights, const Lanes* in, Lanes* out,
                  NetScratch& scratch) const;
    kernels::Activated activated(const Level& level, const Lanes* frame) const;

    std::vector<Layer> layers_;
    std::vector<Level> levels_;
    Activation activation_ = Activation::Tanh;
    int tangents_ = 0;
    int parameterCount_ = 0;
    int frameRows_ = 0;
    int deltaRows_ = 0;
};

} // namespace odescope
