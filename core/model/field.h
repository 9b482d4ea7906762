#pragma once

#include "core/model/binding.h"
#include "core/model/depth_table.h"
#include "core/ode/system.h"

namespace odescope {

/// The net f with its weights θ(s). Its frame is the net's, then the depth, then each lane's Galerkin functions.
class Field {
public:
    /// `oneDepth` promises that all lanes are always at the same depth, so that θ(s) is formed once for all of them. It
    /// must follow from the settings alone: rounding may not depend on what else a tile holds. The binding is borrowed.
    /// Bind again when its weights change, since formed weights are cached.
    void bind(const Binding& binding, bool oneDepth);

    const Net& net() const { return *binding_->architecture->field.net; }
    int frameRows() const { return net().frameRows() + 1 + (perLane_ ? sets() : 0); }
    const Lanes& depthIn(const Lanes* frame) const { return frame[net().frameRows()]; }

    /// The caller has put the net's input in the frame.
    void forward(const Place& place, Lanes* frame);
    void reverse(int segment, const Lanes* frame, Lanes* deltas);
    /// The part of ∂/∂s that comes through the weights.
    void addDepthCotangent(Pass pass, Lanes& depthBar);
    void addGradient(int segment, std::span<const Pass> passes);
    /// Completes the gradient. With `oneDepth`, addGradient() collects a Galerkin field's gradient by depth, and only
    /// this shares all of it out among the terms.
    void flush();

private:
    int sets() const { return binding_->architecture->field.sets; }
    const float* set(int index) const;
    float* gradientOfSet(int index) const;
    NetWeights weightsFor(int segment, const Lanes* frame);
    const float* formedAt(float depth);
    float* pendingAt(float depth);

    /// The functions at each lane's depth, or their `slopes`.
    void fillBasis(const Lanes& depth, bool slopes, Lanes* out) const;
    void addGradientPerLane(std::span<const Pass> passes);

    const Binding* binding_ = nullptr;
    bool galerkin_ = false;
    bool perLane_ = false;
    DepthTable formed_;  ///< θ(s)
    DepthTable pending_; ///< dL/dθ(s), not yet shared out among the terms
    Rows shared_;
    Rows basisSlopes_;
};

} // namespace odescope
