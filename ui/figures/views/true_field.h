#pragma once

#include "ui/figures/views/series_marks.h"

namespace odescope::views {

/// The slope at a point, in the user's units. With one entry, only the first coordinates count.
using TrueField = std::function<Point(Point)>;

/// That of the data's typed equations, if they have one field over just these entries, and the layer is shown.
TrueField trueFieldOver(const Sketch& sketch, std::span<const StateEntry> entries);

/// Its direction, as a lattice of short arrows.
void addTrueArrows(const Sketch& sketch, const TrueField& field);

} // namespace odescope::views
