#pragma once

#include "core/data/encoding.h"
#include "core/io/common/import.h"
#include "core/io/tables/table.h"

namespace odescope {

/// What the rows of a table are read for.
enum class Purpose {
    Training,
    Scoring,   ///< a wild target counts as it is
    Prediction ///< every row is kept
};

/// Applies `data.missing` and `data.wild` to a dataset that has all rows of the table, with NaN or the label −1 in its
/// gaps. It leaves rows out, and notes what it found. `columns` are the table's own names for the dataset's inputs and
/// targets. `scaling` is that of the inputs, if there is a model already. Throws InputError at a gap that the settings
/// refuse, or if no row is left.
void settleGaps(Import& import, const Table& table, const ColumnNames& columns, const Experiment& experiment,
                Purpose purpose, const Scaling* scaling = nullptr);

} // namespace odescope
