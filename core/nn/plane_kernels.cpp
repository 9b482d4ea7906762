#include "core/nn/plane_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/plane_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/vector_inl.h"

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

/// The mean over a plane's pixels of `term(place)`, which is zero where no pixel lies.
template <class Term>
HWY_INLINE float meanOf(const PixelLayout& layout, const Term& term) {
    std::array<Vector, laneCount / width> sums;
    for (Vector& sum : sums)
        sum = Zero(tag);
    for (int row = 0; row < layout.rows() * laneCount; row += laneCount)
        for (int v = 0; v < laneCount / width; ++v)
            sums[v] = Add(sums[v], term(row + v * width));
    for (int v = 1; v < laneCount / width; ++v)
        sums[0] = Add(sums[0], sums[v]);
    return GetLane(SumOfLanes(tag, sums[0])) / static_cast<float>(layout.shape().pixels());
}

/// Writes `value(place)` where a pixel lies, and zero elsewhere.
template <class Value>
HWY_INLINE void fillInside(const PixelLayout& layout, Lanes* plane, const Value& value) {
    const float* const inside = layout.inside()->data();
    const int size = layout.rows() * laneCount;
    HWY_UNROLL(4)
    for (int i = 0; i < size; i += width)
        Store(And(value(i), Load(tag, inside + i)), tag, plane->data() + i);
}

Moments normalize(const PixelLayout& layout, const Lanes* in, float scale, float shift, Lanes* out) {
    const float* const inside = layout.inside()->data();
    const auto offset = [=](int i, float from) HWY_ATTR {
        return And(Sub(Load(tag, in->data() + i), Set(tag, from)), Load(tag, inside + i));
    };
    const float mean = meanOf(layout, [=](int i) HWY_ATTR { return offset(i, 0); });
    const float variance = meanOf(layout, [=](int i) HWY_ATTR { return Mul(offset(i, mean), offset(i, mean)); });
    const Moments moments{mean, 1 / std::sqrt(variance + normEpsilon)};
    fillInside(layout, out, [=](int i) HWY_ATTR {
        return MulAdd(offset(i, mean), Set(tag, scale * moments.inverseDeviation), Set(tag, shift));
    });
    return moments;
}

NormGradient normalizeBack(const PixelLayout& layout, const Lanes* in, Moments moments, float scale,
                           const Lanes* outBar, Lanes* inBar) {
    const auto bar = [=](int i) HWY_ATTR { return Load(tag, outBar->data() + i); };
    const auto offset = [=](int i) HWY_ATTR { return Sub(Load(tag, in->data() + i), Set(tag, moments.mean)); };
    const float level = meanOf(layout, bar);
    const float tilt =
        moments.inverseDeviation * meanOf(layout, [=](int i) HWY_ATTR { return Mul(bar(i), offset(i)); });
    fillInside(layout, inBar, [=](int i) HWY_ATTR {
        return Mul(Set(tag, scale * moments.inverseDeviation),
                   NegMulAdd(offset(i), Set(tag, tilt * moments.inverseDeviation), Sub(bar(i), Set(tag, level))));
    });
    const auto pixels = static_cast<float>(layout.shape().pixels());
    return {tilt * pixels, level * pixels};
}

void keepInside(const PixelLayout& layout, Lanes* planes, int channels) {
    for (Lanes* plane = planes; plane < planes + channels * layout.rows(); plane += layout.rows())
        fillInside(layout, plane, [=](int i) HWY_ATTR { return Load(tag, plane->data() + i); });
}

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace odescope::kernels {

HWY_EXPORT(normalize);
HWY_EXPORT(normalizeBack);
HWY_EXPORT(keepInside);

Moments normalize(const PixelLayout& layout, const Lanes* in, float scale, float shift, Lanes* out) {
    return HWY_DYNAMIC_DISPATCH(normalize)(layout, in, scale, shift, out);
}

NormGradient normalizeBack(const PixelLayout& layout, const Lanes* in, Moments moments, float scale,
                           const Lanes* outBar, Lanes* inBar) {
    return HWY_DYNAMIC_DISPATCH(normalizeBack)(layout, in, moments, scale, outBar, inBar);
}

void keepInside(const PixelLayout& layout, Lanes* planes, int channels) {
    HWY_DYNAMIC_DISPATCH(keepInside)(layout, planes, channels);
}

} // namespace odescope::kernels
#endif
