#pragma once

#include "core/data/encoding.h"
#include "core/io/common/json.h"

namespace odescope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnNames, inputs, targets, classes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaling, mean, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Encoding, names, inputs, targets)

/// Throws InputError unless the names and scales have the sizes that the experiment's model needs.
void requireFit(const Encoding& encoding, const Experiment& experiment);

} // namespace odescope
