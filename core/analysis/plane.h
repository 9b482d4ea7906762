#pragma once

#include "core/base/grid.h"
#include "core/base/progress.h"

#include <array>

namespace odescope {

using Point = std::array<double, 2>;
using Polyline = std::vector<Point>;

struct Box {
    Point low;
    Point high;

    double size(int axis) const { return high[axis] - low[axis]; }
    /// Fractions 0 and 1 are the edges.
    Point at(double u, double v) const { return {low[0] + u * size(0), low[1] + v * size(1)}; }
};

/// A coordinate on a larger space: offset + scale · ⟨direction, point⟩, with a direction of length one.
struct Axis {
    std::vector<double> direction;
    double offset = 0;
    double scale = 1;

    /// The coordinate `index` of a space with `size` dimensions.
    static Axis along(int index, int size);
    double of(std::span<const float> point) const;
    /// Moves the point along the direction until it has this coordinate.
    void place(std::span<float> point, double coordinate) const;
};

/// The leading principal axes of the rows that are finite, orthogonal to `apart` if that is given. It gives `wanted` of
/// them, or fewer if the space has no more. They are approximate, and have offset 0 and scale 1. Throws Cancelled if
/// `progress` asks it to stop.
std::vector<Axis> principalAxes(const Grid<float>& points, int wanted, const Progress& progress = {},
                                const Axis* apart = nullptr);

/// The axes along which the classes' means lie farthest apart. With too few classes, their own spread gives the rest.
/// `labels` has one entry for each row of `points`.
std::vector<Axis> separatingAxes(Grid<float> points, std::span<const int> labels, int wanted,
                                 const Progress& progress = {});

/// `columns` by `rows` points over the box, in the plane of two axes through `anchor`; x runs fastest. With one row and
/// no `y`, it is a line. Each point is one row of the result, with as many values as `anchor`. The box's edges are
/// included.
Grid<float> lattice(const Box& box, int columns, int rows, const Axis& x, const Axis* y, std::span<const float> anchor);

} // namespace odescope
