#pragma once

#include "core/model/architecture.h"

namespace odescope {

/// How a solve stays within limits::solveBytes. It follows from the settings alone, and so is the same on any machine.
struct MemoryPlan {
    /// How many tiles may be under way at once.
    int tilesAtOnce = 1;
    /// The attempts in one segment after which an adaptive solve gives up: `solver.max_steps`, or as many as backprop
    /// has room to record.
    int mostSteps = 0;
};

/// Under batch control, the rows that take their steps together. Longer tables are solved as several batches.
int pooledRows(const Experiment& experiment);

/// Plans a solve of `rows` samples, with a gradient if it `differentiates`. It works from estimates. Throws InputError,
/// naming the settings to change, if the solve cannot fit.
MemoryPlan planMemory(const Architecture& architecture, const Experiment& experiment, int rows, bool differentiates);

/// Throws the same InputError if scoring a dataset of so many rows, or a training step on it, would not fit. Call it
/// before anything is begun. The experiment needs its task and sizes; see fittedTo().
void requireRoomToTrain(const Experiment& experiment, int rows);

} // namespace odescope
