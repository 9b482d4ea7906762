#pragma once

#include "core/config/experiment.h"
#include "core/config/refusal.h"

namespace odescope {

/// The first reason why settings that are each allowed do not go together. Sizes that are still 0 are not judged.
std::optional<Refusal> refusalOf(const Experiment& experiment);

/// Throws the refusal as an InputError.
void requireMeaningful(const Experiment& experiment);

} // namespace odescope
