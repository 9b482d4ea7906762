#pragma once

#include "core/data/record.h"

namespace odescope {

/// Whether the stretches pass some state twice, under the same forcing, in clearly different directions. No first-order
/// field of the variables can follow them then.
bool crossesItself(const Record& record, std::span<const Stretch> stretches);

} // namespace odescope
