#pragma once

#include "core/io/files.h"
#include "core/train/metrics.h"

namespace odescope {

void writeMetrics(const Path& path, const Metrics& metrics);
Metrics readMetrics(const Path& path);

} // namespace odescope
