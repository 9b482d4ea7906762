#pragma once

#include "core/io/common/files.h"
#include "core/train/metrics.h"

namespace odescope {

/// Writes CSV with the columns `step` and MetricsRow::names; `noValue` is an empty cell. It replaces the file at once
/// or not at all. Throws JobError if it cannot be written.
void writeMetrics(const Path& path, const Metrics& metrics);
/// Finds the columns by name, and only `step` and `loss` are required. Empty cells become `noValue`. Throws InputError
/// if the file cannot be read, has no rows or has text where a number belongs. A stop throws Cancelled.
Metrics readMetrics(const Path& path, const Progress& progress = {});

/// The columns of metrics.csv as numbers, for the files that hold curves among their tensors.
inline constexpr int metricsColumns = 1 + MetricsRow::names.size();
/// One row for each row of the metrics: the step, and then the values of MetricsRow::names.
Grid<double> metricsGrid(const Metrics& metrics);
/// The reverse. The grid must have `metricsColumns` columns. Throws InputError if a step is NaN or out of range.
Metrics metricsIn(const Grid<double>& grid);

} // namespace odescope
