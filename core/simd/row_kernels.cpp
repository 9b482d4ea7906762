#include "core/simd/row_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/vector_inl.h"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

constexpr int vectors = laneCount / width;

// Loads and stores are unaligned: g++ 12 does not always align a returned Lanes on the stack.
void combine(Lanes* out, const Lanes* base, const Lanes& scale, std::span<const Term> terms, int rows) {
    for (int r = 0; r < rows; ++r) {
        std::array<Vector, vectors> sums;
        for (int v = 0; v < vectors; ++v)
            sums[v] = Zero(tag);
        for (const Term& term : terms)
            for (int v = 0; v < vectors; ++v)
                sums[v] = MulAdd(Set(tag, term.weight), LoadU(tag, &term.rows[r][v * width]), sums[v]);
        for (int v = 0; v < vectors; ++v) {
            const Vector start = base ? LoadU(tag, &base[r][v * width]) : Zero(tag);
            StoreU(MulAdd(LoadU(tag, &scale[v * width]), sums[v], start), tag, &out[r][v * width]);
        }
    }
}

void addRows(Lanes* out, const Lanes* in, int rows) {
    for (int r = 0; r < rows; ++r)
        for (int l = 0; l < laneCount; l += width)
            StoreU(Add(LoadU(tag, &out[r][l]), LoadU(tag, &in[r][l])), tag, &out[r][l]);
}

void addDot(Lanes& sum, const Lanes* a, const Lanes* b, int rows) {
    for (int l = 0; l < laneCount; l += width) {
        Vector total = LoadU(tag, &sum[l]);
        for (int r = 0; r < rows; ++r)
            total = MulAdd(LoadU(tag, &a[r][l]), LoadU(tag, &b[r][l]), total);
        StoreU(total, tag, &sum[l]);
    }
}

void copyLanes(Lanes* to, const Lanes* from, const Lanes& chosen, int rows) {
    for (int l = 0; l < laneCount; l += width) {
        const auto mask = Gt(LoadU(tag, &chosen[l]), Zero(tag));
        for (int r = 0; r < rows; ++r)
            StoreU(IfThenElse(mask, LoadU(tag, &from[r][l]), LoadU(tag, &to[r][l])), tag, &to[r][l]);
    }
}

void scaledMeanSquare(Lanes& mean, const Lanes* error, const Lanes* a, const Lanes* b, float atol, float rtol,
                      int rows) {
    for (int l = 0; l < laneCount; l += width) {
        Vector total = Zero(tag);
        for (int r = 0; r < rows; ++r) {
            const Vector end = LoadU(tag, &b[r][l]);
            const Vector size = Max(Abs(LoadU(tag, &a[r][l])), Abs(end));
            const Vector ratio = Div(LoadU(tag, &error[r][l]), MulAdd(Set(tag, rtol), size, Set(tag, atol)));
            // An overflowed state would otherwise make its own error look like zero.
            total = MulAdd(end, Zero(tag), MulAdd(ratio, ratio, total));
        }
        StoreU(Div(total, Set(tag, static_cast<float>(rows))), tag, &mean[l]);
    }
}

void power(Lanes& out, const Lanes& base, float exponent) {
    for (int l = 0; l < laneCount; l += width) {
        const Vector bounded = Clamp(LoadU(tag, &base[l]), Set(tag, 1e-30F), Set(tag, 1e30F));
        StoreU(hn::Exp(tag, Mul(Set(tag, exponent), hn::Log(tag, bounded))), tag, &out[l]);
    }
}

void addScaled(float* out, float factor, const float* in, int size) {
    int i = 0;
    for (; i + width <= size; i += width)
        StoreU(MulAdd(Set(tag, factor), LoadU(tag, in + i), LoadU(tag, out + i)), tag, out + i);
    for (; i < size; ++i)
        out[i] += factor * in[i];
}

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace odescope::kernels {

HWY_EXPORT(combine);
HWY_EXPORT(addRows);
HWY_EXPORT(addDot);
HWY_EXPORT(copyLanes);
HWY_EXPORT(scaledMeanSquare);
HWY_EXPORT(power);
HWY_EXPORT(addScaled);

void combine(Lanes* out, const Lanes* base, const Lanes& scale, std::span<const Term> terms, int rows) {
    HWY_DYNAMIC_DISPATCH(combine)(out, base, scale, terms, rows);
}

void addRows(Lanes* out, const Lanes* in, int rows) {
    HWY_DYNAMIC_DISPATCH(addRows)(out, in, rows);
}

void addDot(Lanes& sum, const Lanes* a, const Lanes* b, int rows) {
    HWY_DYNAMIC_DISPATCH(addDot)(sum, a, b, rows);
}

void copyLanes(Lanes* to, const Lanes* from, LaneMask chosen, int rows) {
    if (chosen.all()) {
        copyRows(to, from, rows);
        return;
    }
    Lanes flags;
    for (int l = 0; l < laneCount; ++l)
        flags[l] = chosen[l] ? 1 : 0;
    HWY_DYNAMIC_DISPATCH(copyLanes)(to, from, flags, rows);
}

Lanes scaledMeanSquare(const Lanes* error, const Lanes* a, const Lanes* b, float atol, float rtol, int rows) {
    Lanes mean;
    HWY_DYNAMIC_DISPATCH(scaledMeanSquare)(mean, error, a, b, atol, rtol, rows);
    return mean;
}

Lanes power(const Lanes& base, float exponent) {
    Lanes out;
    HWY_DYNAMIC_DISPATCH(power)(out, base, exponent);
    return out;
}

void addScaled(float* out, float factor, const float* in, int size) {
    HWY_DYNAMIC_DISPATCH(addScaled)(out, factor, in, size);
}

} // namespace odescope::kernels
#endif
