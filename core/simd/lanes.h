#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

namespace odescope {

/// Samples in a tile. The activations of a usual solve then fit in a core's second-level cache.
inline constexpr int laneCount = 32;

/// A row: one number for each lane of a tile. A tile of states or activations is a run of such rows, so that
/// `rows[entry][lane]` is one entry of one sample. For images, see PixelLayout.
///
/// A `Lanes*` argument points to the first row of a run. The caller allocates it, and its length is not checked.
struct alignas(64) Lanes : std::array<float, laneCount> {};

using Rows = std::vector<Lanes>;
using LaneMask = std::bitset<laneCount>;
/// Depths are double, so that thousands of small steps still end where they should.
using Depths = std::array<double, laneCount>;

inline Lanes allLanes(float value) {
    Lanes lanes;
    lanes.fill(value);
    return lanes;
}

/// Indexes a run of rows as one run of numbers: `place` is row · laneCount + lane.
template <class Row>
auto& numberAt(Row* rows, int place) {
    return rows[static_cast<unsigned>(place) / laneCount][static_cast<unsigned>(place) % laneCount];
}

inline void zeroRows(Lanes* rows, int count) {
    std::fill_n(rows, count, Lanes{});
}

inline void copyRows(Lanes* to, const Lanes* from, int count) {
    std::copy_n(from, count, to);
}

/// Grows `rows` to at least `count`, and gives the first. Growing keeps the values, but ends earlier pointers. Scratch
/// memory only grows, so a training step allocates nothing once it has met its largest case.
inline Lanes* atLeast(Rows& rows, int count) {
    if (static_cast<int>(rows.size()) < count)
        rows.resize(count);
    return rows.data();
}

} // namespace odescope
