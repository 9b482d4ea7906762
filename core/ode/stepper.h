#pragma once

#include "core/ode/step.h"
#include "core/ode/tableau.h"

namespace odescope {

/// The arithmetic of one Runge-Kutta step on a tile.
///
/// `frames` has room for one frame a stage, for whoever differentiates the step; it is null when nobody does.
class Stepper {
public:
    /// Borrows both until the next reset(). The caller then fills state(). Earlier pointers into the stepper end here.
    void reset(System& system, const Tableau& tableau);

    const Tableau& tableau() const { return *tableau_; }
    /// The rows of the state, and of every other run that the stepper gives.
    int rows() const { return rows_; }
    Lanes* state() { return memory_.data(); }
    const Lanes* state() const { return memory_.data(); }
    /// Where the last attempt ended.
    const Lanes* candidate() const { return memory_.data() + rows_; }
    /// The slopes of all stages follow each other.
    const Lanes* slope(int stage) const { return memory_.data() + (3 + stage) * rows_; }

    /// Takes the slope at state(). A fixed method needs it before each attempt, an adaptive one only at the start of a
    /// piece.
    void evaluateFirstStage(const Place& place, Lanes* frames);
    /// Evaluates the stages after the first, and forms the candidate.
    void attempt(const Step& step, Lanes* frames);
    /// The local error of the last attempt. It shares its rows with slopeChange(), and lasts until either is called.
    const Lanes* error(const Step& step);
    /// How the slope changes over an Euler step; it tells how long the first real step may be.
    const Lanes* slopeChange(const Step& step);
    /// Moves the accepted lanes to the candidate. In an adaptive method their last slope becomes the first.
    void accept(LaneMask accepted);
    /// Dense output: one lane's state at the fraction `theta` of the last attempt, before accept(). It writes as many
    /// leading entries as `out` holds.
    void interpolate(const Step& step, int lane, double theta, std::span<float> out) const;
    /// The same for all lanes.
    void interpolate(const Step& step, double theta, Lanes* out) const;

private:
    Lanes* block(int index) { return memory_.data() + index * rows_; }
    Lanes* frame(Lanes* frames, int stage);
    void sumSlopes(Lanes* out, const Lanes* base, const Lanes& length, const StageWeights& weights) const;

    System* system_ = nullptr;
    const Tableau* tableau_ = nullptr;
    int rows_ = 0;
    Rows memory_; ///< state, candidate, a spare block, then the slopes
    Rows sharedFrame_;
};

} // namespace odescope
