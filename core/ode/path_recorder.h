#pragma once

#include "core/base/grid.h"
#include "core/ode/tile_solver.h"

#include <functional>

namespace odescope {

/// One attempt of the solver, as the steps view shows it.
struct StepRecord {
    double start;
    double end;
    bool accepted;
};

/// A whole path, with as many points as it takes to be smooth.
struct Trail {
    std::vector<double> depths;
    Grid<float> states; ///< one row for each depth
};

/// Samples a forward solve at given depths by dense output, which changes neither its steps nor its NFE.
class PathRecorder : public StepObserver {
public:
    /// Where one lane's results go. `states` takes the leading rows of the state at each depth in turn. Its size,
    /// divided by the number of depths, says how many rows. Both members are borrowed until finish().
    struct Target {
        std::span<float> states;
        std::vector<StepRecord>* steps = nullptr;
        /// Gets the leading rows of the state, as many as its grid has columns, at least once in every `spacing` of
        /// depth.
        Trail* trail = nullptr;
        double spacing = 0;
    };

    /// Takes the values of a sample that is spread over the tile out of a state.
    using Gather = std::function<void(const Lanes* state, std::span<float> out)>;

    /// Forgets all targets. `depths` ascend, and are borrowed until finish(). With `gather`, only the first lane has a
    /// target.
    void reset(std::span<const double> depths, Gather gather = {});
    void setTarget(int lane, Target target) { targets_[lane] = target; }
    void observe(const Step& step, const Stepper& stepper) override;
    /// Call it after the last piece. Depths that a lane never reached get its last state: it has stopped there.
    void finish(const Lanes* state);

private:
    int samples() const { return gather_ ? 1 : laneCount; }
    void extendTrail(const Step& step, const Stepper& stepper, int lane);
    std::span<float> slot(int lane, int index) const;

    std::span<const double> depths_;
    Gather gather_;
    Rows between_;
    std::vector<float> point_;
    std::array<Target, laneCount> targets_{};
    std::array<int, laneCount> next_{};
};

} // namespace odescope
