#pragma once

#include "core/ode/checkpoints.h"

namespace odescope {

/// The generalized adjoint of one tile: z and its cotangent a, solved backwards as one more system,
///
///     z′ = F(s, z),   a′ = −(∂F/∂z)ᵀ a,   dL/dθ = ∫ (∂F/∂θ)ᵀ a ds.
///
/// Running losses are rows of z, so they need nothing of their own. The last integral is a quadrature over the
/// accepted steps. Memory does not grow with the number of steps.
class Adjoint : private System, private StepObserver {
public:
    /// Begins a forward solve: pass the result to its TileSolver::reset() as the observer. The adjoint owns that
    /// observer, and borrows the system until the backward solve is done.
    StepObserver* record(DifferentiableSystem& system);
    /// Starts back from the end of the forward solve. `ends` are the depths at which the lanes stopped. The last state
    /// and its cotangent each have the system's stateRows(), and are copied.
    void begin(const SolverSettings& settings, const Depths& ends, const Lanes* state, const Lanes* stateBar);
    /// endBar += a · F, where each lane stopped. Call it before the first piece.
    void addEndCotangent(Lanes& endBar);

    /// Pieces lie between checkpoints. Go from the last to the first: openPiece(), TileSolver::solve() on a group with
    /// solver(), and closePiece(). The system's gradient is added to on the way.
    int pieces() const { return checkpoints_.size(); }
    void openPiece(int index);
    /// The piece of the forward solve that this one is a part of.
    int forwardPiece(int index) const { return checkpoints_[index].piece; }
    /// Puts z back on the checkpoint. Lanes that had missed it by far fail with `AdjointDrifted`.
    void closePiece(int index);

    TileSolver& solver() { return solver_; }
    const TileSolver& solver() const { return solver_; }
    /// The cotangent a where the backward solve stands; at its end, that of the first state. It lasts until begin().
    const Lanes* stateBar() const { return solver_.state() + system_->stateRows(); }
    Lanes* stateBar() { return solver_.state() + system_->stateRows(); }

private:
    int stateRows() const override { return 2 * system_->stateRows(); }
    std::optional<int> spreadValues() const override {
        const std::optional<int> values = system_->spreadValues();
        return values ? std::optional(2 * *values) : std::nullopt;
    }
    int frameRows() const override { return system_->frameRows() + system_->deltaRows(); }
    void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) override;
    Lanes* frames() override { return frames_.data(); }
    void observe(const Step& step, const Stepper& stepper) override;

    DifferentiableSystem* system_ = nullptr;
    Checkpoints checkpoints_;
    TileSolver solver_;
    Depths position_{};
    Rows frames_;
    Rows weightedDeltas_;
    Rows endSlope_;
};

} // namespace odescope
