#include "core/nn/winograd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/winograd.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/vector_inl.h"

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

constexpr int blockSide = PixelLayout::blockSide;
constexpr int patchSide = PixelLayout::patchSide;
template <int size>
using Line = std::array<Vector, size>;

/// factor · a + b
HWY_INLINE Vector plus(float factor, Vector a, Vector b) {
    return MulAdd(Set(tag, factor), a, b);
}

// The four maps along one line: Bᵀ, B, Aᵀ and A in the paper's names.
HWY_INLINE Line<6> patchLine(const Line<6>& d) {
    const Vector even = plus(-4, d[2], d[4]);
    const Vector odd = plus(-4, d[1], d[3]);
    const Vector farEven = Sub(d[4], d[2]);
    const Vector farOdd = Sub(d[3], d[1]);
    return {plus(4, Sub(d[0], d[2]), farEven),
            Add(even, odd),
            Sub(even, odd),
            plus(2, farOdd, farEven),
            plus(-2, farOdd, farEven),
            plus(-4, farOdd, Sub(d[5], d[3]))};
}

HWY_INLINE Line<6> patchLineBack(const Line<6>& t) {
    const Vector even = Add(t[1], t[2]);
    const Vector odd = Sub(t[1], t[2]);
    const Vector farEven = Add(Add(t[3], t[4]), t[0]);
    const Vector farOdd = plus(-4, t[5], Mul(Set(tag, 2.0F), Sub(t[3], t[4])));
    return {Mul(Set(tag, 4.0F), t[0]),   plus(-4, odd, Neg(farOdd)), plus(-4, Add(even, t[0]), Neg(farEven)),
            Add(farOdd, Sub(odd, t[5])), Add(even, farEven),         t[5]};
}

HWY_INLINE Line<4> blockLine(const Line<6>& m) {
    const Vector even = Add(m[1], m[2]);
    const Vector odd = Sub(m[1], m[2]);
    const Vector farEven = Add(m[3], m[4]);
    const Vector farOdd = Sub(m[3], m[4]);
    return {Add(Add(m[0], even), farEven), plus(2, farOdd, odd), plus(4, farEven, even),
            plus(8, farOdd, Add(odd, m[5]))};
}

HWY_INLINE Line<6> blockLineBack(const Line<4>& y) {
    const Vector even = Add(y[0], y[2]);
    const Vector odd = Add(y[1], y[3]);
    const Vector farEven = plus(4, y[2], y[0]);
    const Vector farOdd = plus(4, y[3], y[1]);
    return {y[0], Add(even, odd), Sub(even, odd), plus(2, farOdd, farEven), plus(-2, farOdd, farEven), y[3]};
}

/// Applies the map down the columns and then along the rows of a square. Entries are counted row by row.
template <int from, int to, Line<to> (*map)(const Line<from>&), class Read, class Write>
HWY_INLINE void transformSquare(const Read& read, const Write& write) {
    std::array<Line<from>, to> half;
    HWY_UNROLL(6)
    for (int x = 0; x < from; ++x) {
        Line<from> column;
        HWY_UNROLL(6)
        for (int y = 0; y < from; ++y)
            column[y] = read(y * from + x);
        const Line<to> mapped = map(column);
        HWY_UNROLL(6)
        for (int y = 0; y < to; ++y)
            half[y][x] = mapped[y];
    }
    HWY_UNROLL(6)
    for (int y = 0; y < to; ++y) {
        const Line<to> mapped = map(half[y]);
        HWY_UNROLL(6)
        for (int x = 0; x < to; ++x)
            write(y * to + x, mapped[x]);
    }
}

/// One vector of blocks of one channel: where it lies in a plane, and in a spectrum.
struct Spot {
    int block;
    float* entries;

    HWY_INLINE Vector load(int entry) const { return Load(tag, entries + entry * laneCount); }
    HWY_INLINE void store(int entry, Vector value) const { Store(value, tag, entries + entry * laneCount); }
};

template <class Visit>
HWY_INLINE void forEachSpot(const Spectrum& spectrum, int channel, const Visit& visit) {

    for (int strip = 0; strip < spectrum.strips; ++strip) {
        float* const row = spectrum.at(0, strip)[channel * spectrum.channelRows()].data();
        HWY_UNROLL(1)
        for (int l = 0; l < laneCount; l += width)
            visit(Spot{strip * laneCount + l, row + l});
    }
}

constexpr bool onBorder(int entry) {
    return entry / patchSide % (patchSide - 1) == 0 || entry % patchSide % (patchSide - 1) == 0;
}

HWY_FLATTEN void transformPatches(const PixelLayout& layout, const Lanes* planes, const Spectrum& out) {
    const ptrdiff_t run = layout.strips() * laneCount;
    const float* const inside = layout.insidePatches()->data();
    for (int c = 0; c < out.channels; ++c) {
        const float* const plane = planes[c * layout.rows()].data();
        forEachSpot(out, c, [&](const Spot spot) HWY_ATTR {
            transformSquare<patchSide, patchSide, patchLine>(
                [&](int entry) HWY_ATTR {
                    return And(LoadU(tag, plane + spot.block + layout.offsetOf(entry)),
                               Load(tag, inside + entry * run + spot.block));
                },
                [&](int entry, Vector value) HWY_ATTR { spot.store(entry, value); });
        });
    }
}

HWY_FLATTEN void transformPatchesBack(const PixelLayout& layout, const Spectrum& in, Lanes* planes, Lanes* borders) {
    const ptrdiff_t run = layout.strips() * laneCount;
    const float* const inside = layout.insidePatches()->data();
    for (int c = 0; c < in.channels; ++c) {
        float* const plane = planes[c * layout.rows()].data();
        planes[(c + 1) * layout.rows() - 1] = {};
        forEachSpot(in, c, [&](const Spot spot) HWY_ATTR {
            transformSquare<patchSide, patchSide, patchLineBack>(
                [&](int entry) HWY_ATTR { return spot.load(entry); },
                [&](int entry, Vector value) HWY_ATTR {
                    float* const home =
                        onBorder(entry) ? borders->data() + entry * run : plane + layout.offsetOf(entry);
                    Store(And(value, Load(tag, inside + entry * run + spot.block)), tag, home + spot.block);
                });
        });
        // Borders belong to neighbouring blocks, so they are added once all blocks are written.
        for (int entry = 0; entry < PixelLayout::patchSize; ++entry) {
            float* const target = plane + layout.offsetOf(entry);
            const float* const border = borders->data() + entry * run;
            for (int block = 0; onBorder(entry) && block < run; block += width)
                StoreU(Add(LoadU(tag, target + block), Load(tag, border + block)), tag, target + block);
        }
    }
}

HWY_FLATTEN void formBlocks(const PixelLayout& layout, const Spectrum& in, Lanes* planes) {
    const ptrdiff_t run = layout.strips() * laneCount;
    for (int c = 0; c < in.channels; ++c) {
        float* const plane = planes[c * layout.rows()].data();
        planes[(c + 1) * layout.rows() - 1] = {};
        forEachSpot(in, c, [&](const Spot spot) HWY_ATTR {
            transformSquare<patchSide, blockSide, blockLine>(
                [&](int entry) HWY_ATTR { return spot.load(entry); },
                [&](int phase, Vector value) HWY_ATTR { Store(value, tag, plane + phase * run + spot.block); });
        });
    }
}

HWY_FLATTEN void formBlocksBack(const PixelLayout& layout, const Lanes* planes, const Spectrum& out) {
    const ptrdiff_t run = layout.strips() * laneCount;
    for (int c = 0; c < out.channels; ++c) {
        const float* const plane = planes[c * layout.rows()].data();
        forEachSpot(out, c, [&](const Spot spot) HWY_ATTR {
            transformSquare<blockSide, patchSide, blockLineBack>(
                [&](int phase) HWY_ATTR { return Load(tag, plane + phase * run + spot.block); },
                [&](int entry, Vector value) HWY_ATTR { spot.store(entry, value); });
        });
    }
}

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace odescope::kernels {
namespace {

constexpr int taps = 9;

/// What each tap of a filter adds to each entry: G ⊗ G.
constexpr auto filterMap = [] {
    constexpr std::array<std::array<double, 3>, PixelLayout::patchSide> line{{{1. / 4, 0, 0},
                                                                              {-1. / 6, -1. / 6, -1. / 6},
                                                                              {-1. / 6, 1. / 6, -1. / 6},
                                                                              {1. / 24, 1. / 12, 1. / 6},
                                                                              {1. / 24, -1. / 12, 1. / 6},
                                                                              {0, 0, 1}}};
    std::array<std::array<double, taps>, PixelLayout::patchSize> map{};
    for (size_t entry = 0; entry < map.size(); ++entry)
        for (size_t tap = 0; tap < taps; ++tap)
            map[entry][tap] = line[entry / line.size()][tap / 3] * line[entry % line.size()][tap % 3];
    return map;
}();

} // namespace

void transformFilters(const float* filters, int count, float* transformed) {
    for (int entry = 0; entry < PixelLayout::patchSize; ++entry)
        for (int filter = 0; filter < count; ++filter) {
            double sum = 0;
            for (int tap = 0; tap < taps; ++tap)
                sum += filterMap[entry][tap] * filters[filter * taps + tap];
            transformed[entry * count + filter] = static_cast<float>(sum);
        }
}

void transformFiltersBack(const float* transformed, int count, float* filters) {
    for (int filter = 0; filter < count; ++filter) {
        std::array<double, taps> sums{};
        for (int entry = 0; entry < PixelLayout::patchSize; ++entry)
            for (int tap = 0; tap < taps; ++tap)
                sums[tap] += filterMap[entry][tap] * transformed[entry * count + filter];
        std::ranges::copy(sums, filters + filter * taps);
    }
}

HWY_EXPORT(transformPatches);
HWY_EXPORT(transformPatchesBack);
HWY_EXPORT(formBlocks);
HWY_EXPORT(formBlocksBack);

void transformPatches(const PixelLayout& layout, const Lanes* planes, const Spectrum& out) {
    HWY_DYNAMIC_DISPATCH(transformPatches)(layout, planes, out);
}

void transformPatchesBack(const PixelLayout& layout, const Spectrum& in, Lanes* planes, Lanes* borders) {
    HWY_DYNAMIC_DISPATCH(transformPatchesBack)(layout, in, planes, borders);
}

void formBlocks(const PixelLayout& layout, const Spectrum& in, Lanes* planes) {
    HWY_DYNAMIC_DISPATCH(formBlocks)(layout, in, planes);
}

void formBlocksBack(const PixelLayout& layout, const Lanes* planes, const Spectrum& out) {
    HWY_DYNAMIC_DISPATCH(formBlocksBack)(layout, planes, out);
}

} // namespace odescope::kernels
#endif
