#pragma once

#include "core/analysis/plane.h"

/// Geometry on values sampled over a box: row 0 lies along its low edge, column 0 along its left one.
namespace odescope {

/// Bilinear, at fractions of the box. `u` runs along the columns and `v` along the rows, and both are clamped to the
/// box. The grid needs at least two rows and two columns.
double sampleAt(const Grid<float>& values, double u, double v);

/// Where the values cross zero, by marching squares, in the box's coordinates. Lines break at values that are not
/// finite.
std::vector<Polyline> zeroContours(const Grid<float>& values, const Box& box);

/// Where the most likely class changes. `logits` has one row for each point of a lattice with `columns` columns. The
/// points are in the order of lattice(), and each has one logit for each class.
std::vector<Polyline> classBoundaries(const Grid<float>& logits, int columns, const Box& box);

/// Evenly spaced streamlines, after Jobard and Lefer. They keep `spacing` apart when the box is drawn `size` large.
/// `dx` and `dy` are the two components of the field. They and the result are in the box's coordinates; `size` and
/// `spacing` are in the units of the drawing, such as pixels.
std::vector<Polyline> streamlines(const Grid<float>& dx, const Grid<float>& dy, const Box& box, Point size,
                                  double spacing);

} // namespace odescope
