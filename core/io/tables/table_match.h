#pragma once

#include "core/io/common/import.h"
#include "core/io/tables/table.h"
#include "core/model/model.h"

namespace odescope {

/// The table's rows under the model's own columns and classes, matched by name in any order.
/// A table without a header is matched by position.
Import matchTable(const Table& table, const Model& model, Answers answers, const Progress& progress = {});

} // namespace odescope
