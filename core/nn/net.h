#pragma once

#include "core/nn/activation.h"
#include "core/nn/dense_kernels.h"
#include "core/simd/pass.h"

#include <cstdint>
#include <span>
#include <vector>

namespace odescope {

/// The working weights for one evaluation. With a basis, lane l uses Σ basis[j][l] · (j-th set of `values`). Each set
/// has Net::workingCount() values. Both members are borrowed.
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

/// The shape of a net, and its passes over a tile. Weights and activations belong to the caller.
///
/// A *frame* holds the input, the hidden activations and the output; *deltas* hold their cotangents. The passes use
/// *working weights*, which are made from the parameters once for each solve. Unless a net says otherwise they are
/// linear in the parameters, so that sets of them mix as the parameters would.
///
/// A net does not change once it is made, so threads may share it if each has its own buffers and scratch. The caller
/// allocates frameRows() rows for a frame and deltaRows() for the deltas.
class Net {
public:
    /// Norm is a group norm with one group for each channel. Pool averages over cells, and has no parameters.
    enum class LayerKind { Dense, Conv1, Conv3, Norm, Pool };

    struct Layer {
        LayerKind kind;
        int inputs;
        int outputs;
        bool activated; ///< whether the activation follows
        int weights;    ///< where its weights start among the net's parameters
        int bias;       ///< where they end and its bias starts
        int end;        ///< where that ends; equal to `bias` if it has none

        /// As in PyTorch.
        std::vector<std::int64_t> weightShape() const;
    };

    virtual ~Net() = default;

    std::span<const Layer> layers() const { return layers_; }
    int parameterCount() const { return layers_.empty() ? 0 : layers_.back().end; }
    int workingCount() const { return workingCount_; }
    /// Writes the workingCount() working weights that stand for the parameterCount() parameters.
    virtual void expand(const float* parameters, float* working) const;
    /// Writes the gradient of the parameters, from that of the working weights.
    virtual void contract(const float* parameters, const float* workingGradient, float* gradient) const;

    /// Input rows and their cotangents stand at the start of a frame and of the deltas.
    int inputRows() const { return inputRows_; }
    int outputRows() const { return outputRows_; }
    int frameRows() const { return frameRows_; }
    int deltaRows() const { return deltaRows_; }
    /// The rows at which the output starts in a frame, and its cotangent in the deltas.
    int outputOffset() const { return outputOffset_; }
    int outputDeltaOffset() const { return outputDeltaOffset_; }

    /// Copies of the output that follow it. Entry t of copy t, summed over the copies, is the trace of the Jacobian.
    int tangents() const { return tangents_; }

    /// The caller has put the input in the first inputRows() rows of `frame`. It fills the rest, with the output at
    /// outputOffset().
    virtual void forward(NetWeights weights, Lanes* frame, NetScratch& scratch) const = 0;
    /// From the output's cotangent, which the caller has put in `deltas`, to the input's. `frame` is as forward() left
    /// it, under the same weights.
    virtual void reverse(NetWeights weights, const Lanes* frame, Lanes* deltas, NetScratch& scratch) const = 0;
    /// Adds the passes' gradient of the working weights, summed over lanes. `gradient` has workingCount() values.
    virtual void addGradient(std::span<const Pass> passes, float* gradient, NetScratch& scratch) const = 0;
    /// Adds the cotangent of a change of the weights along `direction`, for each sample.
    virtual void addWeightCotangent(NetWeights direction, Pass pass, Lanes& sum, NetScratch& scratch) const = 0;

protected:
    /// Places the layer's parameters behind those of the one before.
    const Layer& addLayer(LayerKind kind, int inputs, int outputs, bool activated);
    /// Reserves `amount` at the end of `total`, and returns where it starts.
    static int take(int& total, int amount) { return (total += amount) - amount; }

    std::vector<Layer> layers_;
    int workingCount_ = 0;
    int tangents_ = 0;
    int inputRows_ = 0;
    int outputRows_ = 0;
    int frameRows_ = 0;
    int deltaRows_ = 0;
    int outputOffset_ = 0;
    int outputDeltaOffset_ = 0;
};

} // namespace odescope
