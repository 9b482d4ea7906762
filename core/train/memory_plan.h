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

/// For a solve of so many rows. Throws InputError, naming the settings, if it cannot fit.
MemoryPlan planMemory(const Architecture& architecture, const Experiment& experiment, int rows, bool differentiates);

/// The same refusal for a training step on a dataset of so many rows, before anything is begun.
void requireRoomToTrain(const Experiment& experiment, int rows);

} // namespace odescope
