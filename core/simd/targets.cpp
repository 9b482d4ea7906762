#include "core/simd/targets.h"

#include "core/base/errors.h"

#include <fmt/format.h>
#include <hwy/targets.h>

namespace odescope {
namespace {

/// Read once, because choosing a target hides the others from Highway.
const std::vector<int64_t>& usableTargets() {
    static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

} // namespace

std::vector<std::string> simdTargets() {
    std::vector<std::string> names;
    for (const int64_t target : usableTargets())
        names.emplace_back(hwy::TargetName(target));
    return names;
}

void useSimdTarget(std::string_view name) {
    for (const int64_t target : usableTargets())
        if (name == hwy::TargetName(target)) {
            hwy::SetSupportedTargetsForTest(target);
            return;
        }
    throw InputError("This processor has no SIMD target \"{}\"; it has {}.", name, fmt::join(simdTargets(), ", "));
}

} // namespace odescope
