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
/// The inputs of all pairs that a sweep down the gradient goes over. They stay in the first-level cache.
constexpr int panelRows = 128;

/// Without the fence, the compiler loads a vector again for each product. With it, it cannot vectorize plain floats.
HWY_INLINE Vector loadOnce(const float* values) {
    const Vector loaded = Load(tag, values);
    if constexpr (width > 1)
        HWY_FENCE;
    return loaded;
}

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
            HWY_UNROLL(4)
            for (int v = 0; v < blockVectors; ++v) {
                const Vector input = loadOnce(&(*row)[l + v * width]);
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

/// With few inputs, as in the first layer of most fields, they stay in registers and each row is written at once.
template <int columns>
HWY_INLINE void narrowAffine(const Matrix matrix, const float* bias, const Lanes* in, Lanes* out, int step) {
    constexpr int vectors = std::min(blockVectors, columns > 2 ? 2 : 4);
    for (int l = 0; l < laneCount; l += vectors * width) {
        std::array<std::array<Vector, vectors>, columns> inputs;
        for (int c = 0; c < columns; ++c)
            for (int v = 0; v < vectors; ++v)
                inputs[c][v] = Load(tag, &in[c * step][l + v * width]);
        for (int r = 0; r < matrix.rows; ++r) {
            std::array<Vector, vectors> sums;
            for (Vector& sum : sums)
                sum = bias ? Set(tag, bias[r]) : Zero(tag);
            for (int c = 0; c < columns; ++c) {
                const Vector weight = Set(tag, matrix.values[r * matrix.rowStride + c * matrix.columnStride]);
                for (int v = 0; v < vectors; ++v)
                    sums[v] = MulAdd(weight, inputs[c][v], sums[v]);
            }
            for (int v = 0; v < vectors; ++v)
                Store(sums[v], tag, &out[r * step][l + v * width]);
        }
    }
}

void affine(const Matrix& matrix, const float* bias, const Lanes* in, Lanes* out, int step) {
    if (matrix.columns == 1)
        narrowAffine<1>(matrix, bias, in, out, step);
    else if (matrix.columns == 2)
        narrowAffine<2>(matrix, bias, in, out, step);
    else if (matrix.columns == 3)
        narrowAffine<3>(matrix, bias, in, out, step);
    else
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

/// The sums of addOuterProducts(). `Step` is a constant where it can be, which leaves two addresses to keep and not
/// seven.
template <class Step>
struct OuterProducts {
    std::span<const OuterPair> pairs;
    int rows;
    int columns;
    float* gradient;
    Step step;

    template <int height, int breadth>
    HWY_INLINE void addBlock(int top, int first) const {
        std::array<std::array<Vector, outerColumns>, height> sums;
        for (int r = 0; r < height; ++r)
            for (int c = 0; c < outerColumns; ++c)
                sums[r][c] = Zero(tag);
        for (const OuterPair& pair : pairs) {
            const Lanes* const left = pair.left + top * step;
            const Lanes* const right = pair.right + first * step;
            // Unrolled, the rounds wait longer for their loads.
            HWY_UNROLL(1)
            for (int l = 0; l < laneCount; l += width) {
                std::array<Vector, height> factors;
                for (int r = 0; r < height; ++r)
                    factors[r] = Load(tag, &left[r * step][l]);
                HWY_UNROLL(4)
                for (int c = 0; c < breadth; ++c) {
                    const Vector input = loadOnce(&right[c * step][l]);
                    for (int r = 0; r < height; ++r)
                        sums[r][c] = MulAdd(factors[r], input, sums[r][c]);
                }
            }
        }
        for (int r = 0; r < height; ++r)
            addSums<breadth>(sums[r], gradient + (top + r) * columns + first);
    }

    template <int height, int breadth>
    HWY_INLINE void addRowsFrom(int top, int first, int end) const {
        for (; top + height <= rows && (height < 3 || top + height + 1 != rows); top += height)
            for (int column = first; column < end; column += breadth)
                addBlock<height, breadth>(top, column);
        if constexpr (height > 1)
            addRowsFrom<std::min(height - 1, 2), breadth>(top, first, end);
    }

    template <int breadth>
    HWY_INLINE void addColumnsFrom(int first) const {
        // A narrow block is made higher, since it takes eight sums to hide their latency.
        const int panel = std::max(1, panelRows / (breadth * static_cast<int>(pairs.size())));
        for (int end = first; first + breadth <= columns; first = end) {
            end += breadth * std::min(panel, (columns - first) / breadth);
            addRowsFrom<(breadth > 2 ? outerRows : 4), breadth>(0, first, end);
        }
        if constexpr (breadth > 1)
            addColumnsFrom<breadth - 1>(first);
    }
};

HWY_FLATTEN void addOuterProducts(std::span<const OuterPair> pairs, int rows, int columns, float* gradient, int step) {
    if (step == 1)
        OuterProducts<std::integral_constant<int, 1>>{pairs, rows, columns, gradient, {}}.addColumnsFrom<outerColumns>(
            0);
    else
        OuterProducts<int>{pairs, rows, columns, gradient, step}.addColumnsFrom<outerColumns>(0);
}

template <int height>
HWY_INLINE void laneSumsFrom(int top, std::span<const OuterPair> pairs, int rows, float* gradient, int step) {
    for (; top + height <= rows; top += height) {
        std::array<Vector, outerColumns> sums{Zero(tag), Zero(tag), Zero(tag), Zero(tag)};
        for (const OuterPair& pair : pairs)
            for (int r = 0; r < height; ++r) {
                const Lanes& row = pair.left[(top + r) * step];
                Vector sum = Load(tag, row.data());
                for (int l = width; l < laneCount; l += width)
                    sum = Add(sum, Load(tag, &row[l]));
                sums[r] = Add(sums[r], sum);
            }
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
