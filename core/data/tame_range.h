#pragma once

#include "core/base/grid.h"

#include <limits>

namespace odescope {

/// The range of a column without its wild values: those few that lie very far from all the others.
struct TameRange {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
    /// How many values lie below it, and above it.
    int below = 0;
    int above = 0;

    double width() const { return high - low; }
    int wild() const { return below + above; }
    /// NaN is a gap, and not wild.
    bool isWild(double value) const { return value < low || value > high; }
};

/// One for each column, from the given rows or, if none are given, from all. A range starts around the middle nine
/// tenths of the values. It then takes in each value within `reach` of its own widths, until none is left. A long tail
/// is therefore tame, and a code such as −99999 is not. With too few values to tell, the range has no ends.
std::vector<TameRange> tameRanges(const Grid<double>& values, std::span<const int> rows = {}, double reach = 4);

} // namespace odescope
