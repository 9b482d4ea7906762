#pragma once

#include "core/model/field.h"

namespace odescope {

/// The rows that follow z in the solver's state. They integrate a running term, under error control like z.
struct RunningRows {
    std::optional<int> trace;
    std::optional<int> tracking;
    std::optional<int> kinetic;
};

/// The model's whole right-hand side on a tile: the field, the blocks of higher order and the running terms.
class Dynamics : public DifferentiableSystem {
public:
    /// See Field::bind() for `oneDepth`.
    void bind(const Binding& binding, bool oneDepth);
    /// What data control feeds the field, and where its cotangent is added.
    void setControl(const Lanes* control, Lanes* controlBar);
    const RunningRows& running() const { return running_; }
    void completeGradient() { field_.flush(); }

    int stateRows() const override { return stateRows_; }
    std::optional<int> spreadValues() const override;
    int frameRows() const override { return frameRows_; }
    int deltaRows() const override { return deltaRows_; }
    void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) override;
    void reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) override;
    void addDepthCotangent(int segment, Pass pass, Lanes& depthBar) override;
    void addGradient(int segment, std::span<const Pass> passes) override;

private:
    /// Where a run of rows goes when the slope is put together.
    struct Move {
        int from;
        int to;
        int rows;
    };

    void trackingSlope(const Place& place, const Lanes* state, Lanes& slope, Lanes* frame);
    /// Tracking's readout has its frame and deltas behind the field's.
    Pass readoutPass(Pass pass) const;
    /// The offset of a term of the trace from the field's output.
    int diagonal(int d) const { return (1 + d) * field_.net().outputRows() + d; }

    const Binding* binding_ = nullptr;
    Field field_;
    RunningRows running_;
    std::array<Move, 2> fromField_{};
    std::array<Move, 2> fromState_{};
    int stateSize_ = 0; ///< the rows of z
    int stateRows_ = 0;
    int frameRows_ = 0;
    int deltaRows_ = 0;
    int controlRows_ = 0;
    int depthRows_ = 0; ///< with `concat`
    const Lanes* control_ = nullptr;
    Lanes* controlBar_ = nullptr;
};

} // namespace odescope
