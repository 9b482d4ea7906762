#pragma once

#include "core/config/experiment.h"
#include "core/nn/net.h"

namespace odescope {

/// h_y on a tile, as a running term may use it. Frames and deltas are as for a Net.
class OutputMap {
public:
    virtual ~OutputMap() = default;

    virtual int frameRows() const = 0;
    virtual int deltaRows() const = 0;
    /// Where the outputs lie in a frame, and their cotangents in the deltas.
    virtual int outputOffset() const = 0;
    virtual int outputDeltaOffset() const = 0;
    /// Returns the outputs, which lie in the frame.
    virtual Lanes* forward(const Lanes* state, Lanes* frame) const = 0;
    /// Adds to `stateBar` what follows from the outputs' cotangent, which the caller has put in `deltas`.
    virtual void reverse(const Lanes* frame, Lanes* deltas, Lanes* stateBar) const = 0;
    /// Adds the passes' gradient of its weights.
    virtual void addGradient(std::span<const Pass> passes) const = 0;
};

/// The parts of the model that is being solved.
struct TermContext {
    const Experiment& experiment;
    const Net& field;
    const OutputMap& readout;
};

/// A scalar that a task integrates along the depth, as one more row of the solver's state. It keeps nothing between
/// calls. Every `frame`, `deltas` and Pass here is its own part of those of an evaluation.
class RunningTerm {
public:
    virtual ~RunningTerm() = default;

    /// Whether the field must also give the diagonal of its Jacobian; see Net::tangents().
    virtual bool needsTangents() const { return false; }
    virtual int frameRows(const TermContext& /*model*/) const { return 0; }
    virtual int deltaRows(const TermContext& /*model*/) const { return 0; }

    /// Adds the integrand to `slope`. `field` is the field's output at this depth and state.
    virtual void addSlope(const TermContext& model, const Lanes& depth, const Lanes* state, const Lanes* field,
                          Lanes* frame, Lanes& slope) const = 0;

    // The reverse of addSlope(), in the order of the calls. A term needs only those for what it reads.

    /// Completes `fieldBar`, the cotangent of the field's output, whose tangents it must write and not add to.
    virtual void reverseToField(const TermContext& /*model*/, const Lanes& /*slopeBar*/, Lanes* /*fieldBar*/) const {}
    /// Adds to the state's cotangent.
    virtual void reverseToState(const TermContext& /*model*/, const Lanes* /*frame*/, const Lanes& /*slopeBar*/,
                                Lanes* /*deltas*/, Lanes* /*stateBar*/) const {}
    virtual void addDepthCotangent(const TermContext& /*model*/, const Lanes& /*depth*/, Pass /*pass*/,
                                   Lanes& /*depthBar*/) const {}
    /// Adds the gradient of any weights that it uses beside the field's.
    virtual void addGradient(const TermContext& /*model*/, std::span<const Pass> /*passes*/) const {}
};

/// Returns `factor` times the integral of a square, and sets `bar` to `weight` times the slope of that. Some quadrature
/// weights are negative, so the integral may come out just below zero, and then counts as zero.
inline double weighIntegralOfSquare(float integral, double factor, double weight, float& bar) {
    bar = integral > 0 ? static_cast<float>(weight * factor) : 0;
    return factor * std::max(integral, 0.0F);
}

} // namespace odescope
