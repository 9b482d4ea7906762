#pragma once

#include "core/base/function_ref.h"
#include "core/ode/step_control.h"
#include "core/ode/stepper.h"

#include <stop_token>

namespace odescope {

/// Sees every attempt of a solve, after it was judged and before the state moves on.
class StepObserver {
public:
    virtual ~StepObserver() = default;
    /// Where the next attempt shall keep its frames: System::frameRows() rows for each stage in turn. Null keeps none.
    virtual Lanes* frames() { return nullptr; }
    virtual void beginPiece(const Piece& /*piece*/) {}
    virtual void observe(const Step& step, const Stepper& stepper) = 0;
};

class TileSolver;

/// Tiles that are solved together: one alone, or under batch control all those of the batch. There is at least one, and
/// all have the same settings. All of it is borrowed.
struct TileGroup {
    std::span<TileSolver* const> solvers;
    /// Calls its argument with the index of each tile, perhaps on several threads. It returns when all are done.
    FunctionRef<void(FunctionRef<void(int)>)> forEach;
    std::stop_token stop;
};

/// The solve of one tile, a piece at a time. Failures are statuses: divergence is routine while training. Call reset(),
/// fill state(), solve each piece in turn, and then read state() and status(). A lane that fails rests from then on,
/// while the others go on. One thread at a time may use a solver.
class TileSolver {
public:
    /// Begins a solve; the caller then fills state(). The settings are copied. The system and the observer are borrowed
    /// until the last piece is solved.
    void reset(System& system, const SolverSettings& settings, StepObserver* observer = nullptr);
    void setPiece(const Piece& piece) { piece_ = piece; }
    /// Takes all solvers of the group through the pieces that setPiece() gave them.
    static void solve(const TileGroup& group);
    /// Takes this solver alone through `piece`. After a stop, the lanes that had not failed are `Cancelled`.
    void solve(const Piece& piece, const std::stop_token& stop = {});

    /// System::stateRows() rows, which the solver owns. The pointer lasts until the next reset().
    Lanes* state() { return stepper_.state(); }
    const Lanes* state() const { return stepper_.state(); }
    /// Evaluations of the system for each lane since reset(), rejected steps included.
    const std::array<int, laneCount>& evaluations() const { return evaluations_; }
    /// `Done` for each lane that has not failed so far.
    const LaneStatus& status() const { return control_.status(); }
    /// Stops these lanes, or all if one sample is spread over the tile. A lane keeps the status of its first failure.
    void fail(LaneMask lanes, SolveStatus why) { control_.fail(spread_ && lanes.any() ? ~LaneMask() : lanes, why); }

private:
    using Norm = Lanes TileSolver::*;
    static void openPieces(const TileGroup& group);
    static void sizeFirstSteps(const TileGroup& group);
    static void pool(const TileGroup& group, Norm norm);

    void evaluateStart();
    void measureSlopeChange();
    void attempt();
    void conclude();
    void failWhereNotFinite(const Lanes* values);
    void countEvaluations(LaneMask lanes, int evaluations);
    Lanes measure(const Lanes* values, const Lanes* end) const;
    Lanes* frames() { return observer_ ? observer_->frames() : nullptr; }

    SolverSettings settings_;
    StepObserver* observer_ = nullptr;
    std::optional<int> spread_;
    Stepper stepper_;
    StepControl control_;
    Piece piece_;
    std::array<int, laneCount> evaluations_{};
    LaneMask measured_; ///< the lanes for which the norms below mean something
    bool attempted_ = false;
    Lanes stateNorm_{};
    Lanes slopeNorm_{};
    Lanes errorNorm_{};
};

} // namespace odescope
