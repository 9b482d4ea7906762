#pragma once

#include "core/io/common/files.h"
#include "core/train/metrics.h"

namespace odescope {

void writeMetrics(const Path& path, const Metrics& metrics);
Metrics readMetrics(const Path& path, const Progress& progress = {});

/// The columns of metrics.csv as numbers, for the files that hold curves among their tensors.
inline constexpr int metricsColumns = 1 + MetricsRow::names.size();
Grid<double> metricsGrid(const Metrics& metrics);
/// Throws InputError if a step is not one.
Metrics metricsIn(const Grid<double>& grid);

} // namespace odescope
