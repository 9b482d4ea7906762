#pragma once

#include "core/train/objective.h"

namespace odescope {

/// Multiple shooting. One solve over a long record flattens out, so each step descends on `training.batch` short
/// windows, which grow as training goes on. Each starts at its first row, or at a state that is estimated anew at every
/// step, so that nothing but the weights is carried from step to step. The solver must outlive the objective.
std::unique_ptr<Objective> shootingObjective(BatchSolver& solver);

} // namespace odescope
