#pragma once

#include "core/data/dataset.h"

namespace odescope {

/// The built-in dataset that the settings name.
Dataset generate(const DataSettings& settings, std::int64_t seed);

} // namespace odescope
