#pragma once

#include "core/io/import.h"
#include "core/io/table.h"
#include "core/model/model.h"

namespace odescope {

/// A dataset to train on. The target, the inputs and the task are those of the experiment, or else inferred.
Import importTable(const Table& table, const Experiment& experiment);

/// The table's rows under the model's own columns and classes, matched by name in any order.
/// A table without a header is matched by position.
Dataset matchTable(const Table& table, const Model& model, Answers answers);

} // namespace odescope
