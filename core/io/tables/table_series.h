#pragma once

#include "core/io/tables/table_gaps.h"

/// Tables as series in time. All of these throw InputError, or Cancelled.
namespace odescope {

/// Whether the table is a record in time although no task says so: it has a column named like time that rises strictly,
/// or falls, in the whole table or within each series, and no column named like a target. If only a few repeated times
/// or the order of the rows stand in the way, `notes` gets a hint.
bool looksLikeRecord(const Table& table, Messages* notes = nullptr);

/// The rows as series, under the columns that the experiment names, or else those that are inferred.
Import importSeries(const Table& table, const Experiment& experiment, const Progress& progress = {});

/// The same under the columns of a model. For prediction, no row may lack its time.
Import matchSeries(const Table& table, const ColumnNames& names, const Experiment& experiment, Purpose purpose,
                   const Progress& progress = {});

} // namespace odescope
