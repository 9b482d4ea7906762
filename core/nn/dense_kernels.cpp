#include "core/nn/dense_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/dense_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/vector_inl.h"

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

// Register blocks: twelve sums fill sixteen registers; AVX-512 has room for more.
constexpr int blockVectors = std::min(4, laneCount / width);
constexpr int affineRows = width == 16 ? 8 : 3;
constexpr int outerRows = width == 16 ? 4 : 3;
constexpr int outerColumns = 4;

template <int height>
HWY_INLINE void affineBlock(const Matrix& matrix, int top, const float* bias, const Lanes* in, Lanes* out, int step) {
    const ptrdiff_t rowStride = matrix.rowStride;
    const ptrdiff_t columnStride = matrix.columnStride;
    const Lanes* const end = in + matrix.columns * step;
    for (int l = 0; l < laneCount; l += blockVectors * width) {
        std::array<std::array<Vector, blockVectors>, height> sums;
        for (int r = 0; r < height; ++r)
            for (int v = 0; v < blockVectors; ++v)
                sums[r][v] = bias ? Set(tag, bias[top + r]) : Zero(tag);
        const float* column = matrix.values + top * rowStride;
        const Lanes* row = in;
        do {
            std::array<Vector, height> weights;
            for (int r = 0; r < height; ++r)
                weights[r] = Set(tag, column[r * rowStride]);
            for (int v = 0; v < blockVectors; ++v) {
                const Vector input = Load(tag, &(*row)[l + v * width]);
                for (int r = 0; r < height; ++r)
                    sums[r][v] = MulAdd(weights[r], input, sums[r][v]);
            }
            column += columnStride;
        } while ((row += step) != end);
        for (int r = 0; r < height; ++r)
            for (int v = 0; v < blockVectors; ++v)
                Store(sums[r][v], tag, &out[(top + r) * step][l + v * width]);
    }
}

template <int height>
HWY_INLINE void affineFrom(int top, const Matrix& matrix, const float* bias, const Lanes* in, Lanes* out, int step) {
    // A single last row cannot hide the latency of its sums, so the last two blocks share the rows.
    for (; top + height <= matrix.rows && (height < 3 || top + height + 1 != matrix.rows); top += height)
        affineBlock<height>(matrix, top, bias, in, out, step);
    if constexpr (height > 1)
        affineFrom<(height + 1) / 2>(top, matrix, bias, in, out, step);
}

void affine(const Matrix& matrix, const float* bias, const Lanes* in, Lanes* out, int step) {
    affineFrom<affineRows>(0, Matrix(matrix), bias, in, out, step);
}

#if HWY_TARGET != HWY_SCALAR
template <class Tag>
HWY_INLINE auto sumOfBlocks(Tag /*whole*/, hn::Vec<Tag> values) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return values;
    } else {
        const hn::Half<Tag> half;
        return sumOfBlocks(half, Add(LowerHalf(half, values), UpperHalf(half, values)));
    }
}

/// out[i] += the sum of the lanes of sums[i], for the first `used` of them.
template <int used>
HWY_INLINE void addSums(const std::array<Vector, outerColumns>& sums, float* out) {
    const hn::Repartition<uint64_t, decltype(tag)> pairs;
    const auto ab = BitCast(pairs, Add(InterleaveLower(tag, sums[0], sums[1]), InterleaveUpper(tag, sums[0], sums[1])));
    const auto cd = BitCast(pairs, Add(InterleaveLower(tag, sums[2], sums[3]), InterleaveUpper(tag, sums[2], sums[3])));
    const auto totals = sumOfBlocks(
        tag, Add(BitCast(tag, InterleaveLower(pairs, ab, cd)), BitCast(tag, InterleaveUpper(pairs, ab, cd))));
    const hn::FixedTag<float, outerColumns> four;
    if constexpr (used == outerColumns) {
        StoreU(Add(totals, LoadU(four, out)), four, out);
    } else {
        std::array<float, outerColumns> each;
        StoreU(totals, four, each.data());
        for (int c = 0; c < used; ++c)
            out[c] += each[c];
    }
}
#else
template <int used>
HWY_INLINE void addSums(const std::array<Vector, outerColumns>& sums, float* out) {
    for (int c = 0; c < used; ++c)
        out[c] += GetLane(sums[c]);
}
#endif

template <int height, int breadth>
HWY_INLINE void outerBlock(std::span<const OuterPair> pairs, int top, int first, int columns, float* gradient,
                           int step) {
    std::array<std::array<Vector, outerColumns>, height> sums;
    for (int r = 0; r < height; ++r)
        for (int c = 0; c < outerColumns; ++c)
            sums[r][c] = Zero(tag);
    for (const OuterPair& pair : pairs) {
        const Lanes* const left = pair.left + top * step;
        const Lanes* const right = pair.right + first * step;
        // Unrolled, the compiler interleaves the rounds and runs out of registers.
        HWY_UNROLL(1)
        for (int l = 0; l < laneCount; l += width) {
            std::array<Vector, height> factors;
            for (int r = 0; r < height; ++r)
                factors[r] = Load(tag, &left[r * step][l]);
            for (int c = 0; c < breadth; ++c) {
                const Vector input = Load(tag, &right[c * step][l]);
                for (int r = 0; r < height; ++r)
                    sums[r][c] = MulAdd(factors[r], input, sums[r][c]);
            }
        }
    }
    for (int r = 0; r < height; ++r)
        addSums<breadth>(sums[r], gradient + (top + r) * columns + first);
}

template <int height, int breadth>
HWY_INLINE void outerFrom(int top, int first, std::span<const OuterPair> pairs, int rows, int columns, float* gradient,
                          int step) {
    for (; top + height <= rows; top += height)
        outerBlock<height, breadth>(pairs, top, first, columns, gradient, step);
    if constexpr (height > 1)
        outerFrom<height - 1, breadth>(top, first, pairs, rows, columns, gradient, step);
}

template <int breadth>
HWY_INLINE void outerColumnsFrom(int first, std::span<const OuterPair> pairs, int rows, int columns, float* gradient,
                                 int step) {
    for (; first + breadth <= columns; first += breadth)
        outerFrom<outerRows, breadth>(0, first, pairs, rows, columns, gradient, step);
    if constexpr (breadth > 1)
        outerColumnsFrom<breadth - 1>(first, pairs, rows, columns, gradient, step);
}

void addOuterProducts(std::span<const OuterPair> pairs, int rows, int columns, float* gradient, int step) {
    outerColumnsFrom<outerColumns>(0, pairs, rows, columns, gradient, step);
}

template <int height>
HWY_INLINE void laneSumsFrom(int top, std::span<const OuterPair> pairs, int rows, float* gradient, int step) {
    for (; top + height <= rows; top += height) {
        std::array<Vector, outerColumns> sums{Zero(tag), Zero(tag), Zero(tag), Zero(tag)};
        for (const OuterPair& pair : pairs)
            for (int l = 0; l < laneCount; l += width)
                for (int r = 0; r < height; ++r)
                    sums[r] = Add(sums[r], Load(tag, &pair.left[(top + r) * step][l]));
        addSums<height>(sums, gradient + top);
    }
    if constexpr (height > 1)
        laneSumsFrom<height - 1>(top, pairs, rows, gradient, step);
}

void addLaneSums(std::span<const OuterPair> pairs, int rows, float* gradient, int step) {
    laneSumsFrom<outerColumns>(0, pairs, rows, gradient, step);
}

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace odescope::kernels {

HWY_EXPORT(affine);
HWY_EXPORT(addOuterProducts);
HWY_EXPORT(addLaneSums);

void affine(const Matrix& matrix, const float* bias, const Lanes* in, Lanes* out, int step) {
    HWY_DYNAMIC_DISPATCH(affine)(matrix, bias, in, out, step);
}

void addOuterProducts(std::span<const OuterPair> pairs, int rows, int columns, float* gradient, int step) {
    HWY_DYNAMIC_DISPATCH(addOuterProducts)(pairs, rows, columns, gradient, step);
}

void addLaneSums(std::span<const OuterPair> pairs, int rows, float* gradient, int step) {
    HWY_DYNAMIC_DISPATCH(addLaneSums)(pairs, rows, gradient, step);
}

} // namespace odescope::kernels
#endif
