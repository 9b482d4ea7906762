#pragma once

#include "core/base/progress.h"
#include "core/train/batch_solver.h"

namespace odescope {

/// How a dynamics follows some series, and how it goes on behind them. Each list has one trail for each series, which
/// is empty where there is nothing to solve, and ends early where the solve failed.
struct SeriesPaths {
    std::vector<Trail> fits; ///< from the first row of the series
    std::vector<Trail> forecasts;
    bool cut = false; ///< some fit stops before the end of its series, to be quick
};

/// Unless they shall be `whole`, long series are followed only for a while, and get no forecast. Throws Cancelled.
SeriesPaths followSeries(BatchSolver& solver, const Model& model, const Samples& series, bool whole,
                         const Progress& progress);

/// The path from any start over the time of the first of the series, under its forcings. `start` is the variables, and
/// then any further entries of the state that shall not come from h_x. Throws Cancelled.
Trail launch(BatchSolver& solver, const Model& model, const Samples& series, std::span<const float> start,
             const Progress& progress);

/// The trail's state at a depth, or at its nearer end. The trail must not be empty.
std::vector<float> stateOn(const Trail& trail, double depth);

} // namespace odescope
