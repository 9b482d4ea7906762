#pragma once

#include "core/io/tables/table_gaps.h"
#include "core/model/model.h"

namespace odescope {

/// The table's rows under the model's own columns and classes, matched by name in any order. A table without a header
/// is matched by position. Values stay in the user's units. For prediction the result has no labels or targets,
/// except the class of a conditional density. Throws InputError for a missing column, a bad cell or a value that the
/// model does not know. A stop throws Cancelled.
Import matchTable(const Table& table, const Model& model, Purpose purpose, const Progress& progress = {});

} // namespace odescope
