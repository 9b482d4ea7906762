#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace odescope {

/// The instruction sets that the kernels were built for and this processor runs, fastest first.
std::vector<std::string> simdTargets();

/// Makes all kernels use one of simdTargets(). No solve may be running. It holds for the whole process. Throws
/// InputError for any other name.
void useSimdTarget(std::string_view name);

} // namespace odescope
