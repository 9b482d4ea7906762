#pragma once

#include "core/io/import.h"
#include "core/io/table.h"

namespace odescope {

/// A dataset to train on. The target, the inputs and the task are those of the experiment, or else inferred.
Import importTable(const Table& table, const Experiment& experiment);

} // namespace odescope
