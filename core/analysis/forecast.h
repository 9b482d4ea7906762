#pragma once

#include "core/base/progress.h"
#include "core/train/batch_solver.h"

namespace odescope {

/// The last row of the stretch that has any variable. Later ones hold only forcings.
int lastSeenRow(const Record& record, const Stretch& series);

/// Samples that carry each of the series on from its last seen row, through its own list of ascending `depths`, which
/// lie beyond that row. They have a record of their own, with further rows where the forcings or the solver need them.
///
/// The state at the last row, with its hidden parts, is the one from which the model best follows the end of the
/// series. Throws InputError if there would be too many rows, or Cancelled.
Samples continuationOf(BatchSolver& solver, const Model& model, const Samples& series, const Points& depths,
                       const Progress& progress = {});

} // namespace odescope
