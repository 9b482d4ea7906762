#pragma once

#include "core/ode/solver_settings.h"
#include "core/ode/step.h"

namespace odescope {

namespace step_rules {

// The constants of torchdiffeq, so that NFE under batch control compares with published figures.
inline constexpr double safety = 0.9;
inline constexpr double largestGrowth = 10;
inline constexpr double largestShrink = 0.2;
inline constexpr double timidStep = 1e-6;

/// As a fraction of the course. Float states cannot resolve shorter steps.
inline constexpr double smallestStep = 1e-9;

} // namespace step_rules

using LaneStatus = std::array<SolveStatus, laneCount>;

/// Chooses the steps of a tile through one piece. It sees only error norms, and is never differentiated.
///
/// Each lane steers along a *course*. That is its own piece, or under batch control the hull of all pieces, so that
/// all lanes decide alike; a lane whose piece is shorter than the course rests outside its piece.
class StepControl {
public:
    /// Begins a solve, with the status of every lane `Done`.
    void reset(const SolverSettings& settings);
    /// Begins a piece, on the given courses. Lanes that have failed before stay at rest.
    void open(const Piece& piece, const Depths& courseFrom, const Depths& courseTo);

    bool finished() const { return steering_.none(); }
    /// The lanes that have some way to go in this piece.
    LaneMask travelling() const { return travelling_; }
    const LaneStatus& status() const { return status_; }
    /// Stops these lanes until reset(). A lane keeps the status of its first failure.
    void fail(LaneMask lanes, SolveStatus why);

    /// The first step after Hairer, Nørsett and Wanner, in two rounds. The arguments are scaled mean squares.
    /// Depth is measured in lengths of the course, so that rescaling s leaves the steps alone.
    void sizeTrialStep(const Lanes& state, const Lanes& slope);
    void sizeFirstStep(const Lanes& slope, const Lanes& slopeChange);

    /// The next attempt; pass() or judge() then decides it. The reference is to step(), which each call overwrites.
    Step& propose();
    /// Accepts the proposed step of a fixed method.
    void pass();
    /// Accepts or rejects the proposed step by its scaled mean square error, and sizes the next. A lane is accepted if
    /// that is at most 1. It fails if its step gets too small, or its attempts run out.
    void judge(const Lanes& error);
    const Step& step() const { return step_; }

private:
    double courseLength(int lane) const;

    SolverSettings settings_;
    Piece piece_;
    Depths courseFrom_{};
    Depths courseTo_{};
    Depths position_{};
    Depths proposed_{};
    Depths size_{};
    LaneMask steering_;
    LaneMask travelling_;
    LaneStatus status_{};
    int attempts_ = 0;
    Step step_;
};

} // namespace odescope
