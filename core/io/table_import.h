#pragma once

#include "core/io/table.h"
#include "core/model/model.h"

namespace odescope {

struct Import {
    Dataset dataset;
    /// What was inferred or left out, in sentences for the user.
    Names notes;
};

/// A dataset to train on. The target, the inputs and the task are those of the experiment, or else inferred.
Import importTable(const Table& table, const Experiment& experiment);

enum class Answers { Needed, Ignored };

/// The table's rows under the model's own columns and classes, matched by name in any order.
/// A table without a header is matched by position.
Dataset matchTable(const Table& table, const Model& model, Answers answers);

} // namespace odescope
