#pragma once

#include "core/config/experiment.h"

#include <string_view>

namespace odescope {

/// Why a combination of settings has no meaning, and the setting to change.
struct Refusal {
    std::string_view key;
    std::string reason;
};

/// Sizes that are still 0 are not judged.
std::optional<Refusal> refusalOf(const Experiment& experiment);

/// Throws the refusal as an InputError.
void requireMeaningful(const Experiment& experiment);

} // namespace odescope
