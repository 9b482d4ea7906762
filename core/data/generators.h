#pragma once

#include "core/data/dataset.h"

namespace odescope {

/// The synthetic dataset that `settings.generator` names. The same seed gives the same rows, and classes take turns.
/// Throws InputError for `None`, and for `FashionMnist` and `Equations`, which builtInData() makes.
Dataset generate(const DataSettings& settings, std::int64_t seed);

} // namespace odescope
