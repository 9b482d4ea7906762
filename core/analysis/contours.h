#pragma once

#include "core/analysis/plane.h"

/// Geometry on values sampled over a box: row 0 lies along its low edge, column 0 along its left one.
namespace odescope {

/// Bilinear, at fractions of the box.
double sampleAt(const Grid<float>& values, double u, double v);

/// Where the values cross zero, by marching squares.
std::vector<Polyline> zeroContours(const Grid<float>& values, const Box& box);

/// Where the most likely class changes. `logits` has one row for each point of a lattice with `columns` columns.
std::vector<Polyline> classBoundaries(const Grid<float>& logits, int columns, const Box& box);

/// Evenly spaced streamlines, after Jobard and Lefer. They keep `spacing` apart when the box is drawn `size` large.
std::vector<Polyline> streamlines(const Grid<float>& dx, const Grid<float>& dy, const Box& box, Point size,
                                  double spacing);

} // namespace odescope
