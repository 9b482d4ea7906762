#pragma once

#include "core/config/experiment.h"
#include "core/config/refusal.h"

namespace odescope {

/// The first reason why settings that are each allowed do not go together; none if they do. Sizes that are still 0 are
/// not judged. The range of each single value is not checked here, but by Setting::set().
std::optional<Refusal> refusalOf(const Experiment& experiment);

/// Throws that refusal, if there is one, as an InputError that begins with the key to change.
void requireMeaningful(const Experiment& experiment);

} // namespace odescope
