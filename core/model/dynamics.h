#pragma once

#include "core/model/field.h"
#include "core/model/readout.h"

namespace odescope {

/// The model's whole right-hand side on a tile: the field, the blocks of higher order and the running terms. Its state
/// is the rows of z, then one row for the integral of each running term, and then the forcings and their slopes. As
/// part of the state, these run linearly within a piece, also where a step is taken again or backwards.
class Dynamics : public DifferentiableSystem {
public:
    /// See Field::bind() for `oneDepth`. The binding is borrowed until the next bind().
    void bind(const Binding& binding, bool oneDepth);
    /// What data control feeds the field, and where its cotangent is added. Both are borrowed, and have the rows of
    /// Architecture::controlSize entries. `controlBar` may be null.
    void setControl(const Lanes* control, Lanes* controlBar);
    /// The rows of the state that hold the integrals of the running terms.
    std::optional<int> taskRow() const { return taskRow_; }
    std::optional<int> kineticRow() const { return kineticRow_; }
    /// The first row of the forcings. As many rows of their slopes follow them.
    int forcingRow() const { return stateRows_ - 2 * forcings_; }
    /// Call it after the last addGradient(); see Field::flush().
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

    TermContext context() const { return {*binding_->experiment, field_.net(), *readout_}; }
    /// The task's running term has its frame and deltas behind the field's.
    Pass termPass(Pass pass) const;

    const Binding* binding_ = nullptr;
    Field field_;
    std::optional<Readout> readout_;
    const RunningTerm* term_ = nullptr;
    std::optional<int> taskRow_;
    std::optional<int> kineticRow_;
    std::array<Move, 2> fromField_{};
    std::array<Move, 2> fromState_{};
    int stateSize_ = 0; ///< the rows of z
    int stateRows_ = 0;
    int frameRows_ = 0;
    int deltaRows_ = 0;
    int controlRows_ = 0;
    int forcings_ = 0;
    int depthRows_ = 0; ///< with `concat`
    const Lanes* control_ = nullptr;
    Lanes* controlBar_ = nullptr;
};

} // namespace odescope
