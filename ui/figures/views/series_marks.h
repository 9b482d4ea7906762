#pragma once

#include "ui/figures/sketch.h"

/// What the views of a dynamics share. Training is in the first class's colour, and what is held out in the second's.
namespace odescope::views {

/// One entry of the state in the user's units, as far as it has any.
struct StateEntry {
    Axis axis;
    QString name;
    std::optional<int> variable; ///< the one that it is
};

StateEntry stateEntry(const Sketch& sketch, int index);

/// The time as it is shown: dates as years, or within a few months as days.
struct TimeAxis {
    QString name;
    double offset;
    double scale;

    double of(double depth) const { return offset + scale * depth; }
};

TimeAxis timeAxis(const Sketch& sketch);

/// Up to `most` of the shown series: the first ones of each side of the split, and the newest.
std::vector<int> chosenSeries(const Sketch& sketch, int most);

/// The rows of these series as dots, thinned if they are many. `placeOf` gets a row of the record.
Dots rowDots(const Sketch& sketch, std::span<const int> series, const std::function<Point(int row)>& placeOf);

/// The fits of these series up to a depth, parted into what was trained on and what is held out. `lineOf` gives a point
/// for each of a trail's.
std::array<Lines, 2> fitLines(const Sketch& sketch, std::span<const int> series,
                              const std::function<Polyline(const Trail&)>& lineOf, double until = HUGE_VAL);

/// Adds the two, with their legend.
void addFits(const Sketch& sketch, std::array<Lines, 2> fits);

/// Without the points that lie within half a pixel of the line that is left, so that a long one draws quickly.
Polyline thinned(const Sketch& sketch, const Polyline& line);

const SeriesPaths& seriesPathsOf(const Sketch& sketch);

} // namespace odescope::views
