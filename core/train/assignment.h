#pragma once

#include "core/base/grid.h"

#include <array>

namespace odescope {

/// The most points on each side of an assignment. Its cost grows with their cube.
inline constexpr int mostAssigned = 32;

/// Reorders the rows `noise` of `ends` so that the sum of their squared distances to the rows `data` of `starts` is
/// least. Both lists are equally long, and at most `mostAssigned`.
void assignOptimally(const Grid<float>& starts, std::span<const int> data, const Grid<float>& ends,
                     std::span<int> noise);

} // namespace odescope
