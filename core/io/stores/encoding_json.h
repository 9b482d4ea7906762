#pragma once

#include "core/data/encoding.h"
#include "core/io/common/json.h"

namespace odescope {

Json toJson(const ColumnNames& names);
ColumnNames namesFrom(const Json& json);

Json toJson(const Encoding& encoding);
/// The encoding of a model with these settings. Throws InputError if it does not fit them.
Encoding encodingFrom(const Json& json, const Experiment& experiment);
/// That of a model file which states none.
Encoding plainEncoding(const Experiment& experiment);

/// Throws InputError unless the names and scales have the sizes that the experiment's model needs.
void requireFit(const Encoding& encoding, const Experiment& experiment);

} // namespace odescope
