#pragma once

#include "core/data/dataset.h"

namespace odescope {

/// Series from `data.equations`, solved by the product's own solver and then given their noise. The same seed gives the
/// same rows, and more series leave the earlier ones' starts as they were. Throws EquationError; InputError if a
/// solution blows up, or the data would be past the limits; or Cancelled.
Dataset simulate(const DataSettings& settings, std::int64_t seed, const Progress& progress = {});

} // namespace odescope
