#pragma once

#include "core/base/message.h"

namespace odescope {

/// Why a combination of settings has no meaning, and the setting to change.
struct Refusal {
    std::string_view key;
    Message reason;
};

} // namespace odescope
