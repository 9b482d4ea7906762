#pragma once

#include "core/base/grid.h"

#include <cstdint>

namespace odescope {

/// The rows of series in the model's units, in the order of their Timeline.
struct Record {
    std::vector<double> depths;
    Grid<float> values; ///< NaN where a cell is missing
    /// In these two, a gap is interpolated within its series, or takes the nearest value. Where a series has none, it
    /// is 0.
    Grid<float> filled;
    Grid<float> forcings;
};

/// Rows of one series that are solved in one go, as one sample.
struct Stretch {
    int first = 0;
    int rows = 1;
    int stride = 1;     ///< the rows are every so many of the record's
    int scoredFrom = 1; ///< the rows before this one count for no loss
    /// Whether its first row is that of the series, so that h_x gives its start.
    bool opensSeries = true;

    /// The record's row for the stretch's, or for its last if it has ended by then.
    int at(int row) const { return first + stride * (row < rows ? row : rows - 1); }
    int last() const { return at(rows); }
};

/// Fills the gaps in the rows from `first` up to `end`, as Record describes.
void interpolateGaps(Grid<float>& values, std::span<const double> depths, int first, int end);

/// The scored cells of a stretch that are not missing.
std::int64_t scoredCells(const Record& record, const Stretch& stretch);

/// How the series of a record move, as far as can be told before any fit.
struct Tempo {
    /// The depth in which they typically move by their own deviation: for a sine, one radian. Noise does not count.
    double pace = 1;
    double interval = 1; ///< the mean depth from one row to the next
    /// For each variable, its deviation, and that of its noise.
    std::vector<double> deviation;
    std::vector<double> noise;
};

/// That of a motion drawn by hand, in seconds.
inline constexpr double paceOfAHand = 0.4;

/// Of the given stretches, which have a stride of 1.
Tempo tempoOf(const Record& record, std::span<const Stretch> stretches);

} // namespace odescope
