// The vector type of the SIMD target that is being compiled. Highway includes this file once for each target.
#if defined(ODESCOPE_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ODESCOPE_VECTOR_INL
#undef ODESCOPE_VECTOR_INL
#else
#define ODESCOPE_VECTOR_INL
#endif

#include "core/simd/lanes.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, laneCount> tag;
using Vector = hn::Vec<decltype(tag)>;
inline constexpr int width = static_cast<int>(hn::MaxLanes(tag));

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
