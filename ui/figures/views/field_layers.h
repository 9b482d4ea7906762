#pragma once

#include "core/analysis/fixed_points.h"
#include "ui/figures/sketch.h"

/// What the flow and the phase portrait draw of a field in a plane.
namespace odescope::views {

/// A slice of the field on a lattice, with its two components in the plane's coordinates.
struct PlaneField {
    Plane plane;
    FieldSlice slice;
    Lattice lattice;
    Grid<float> dx;
    Grid<float> dy;
};

/// Over the panel's window, through the state `anchor`.
PlaneField sampleField(const Sketch& sketch, const Plane& plane, const FieldSlice& slice,
                       std::span<const float> anchor);

/// The divergence or the stretching if either is shown, and otherwise the speed if it `showsSpeed`.
void addBackdrop(const Sketch& sketch, const PlaneField& field, bool showsSpeed);
std::vector<Polyline> streamlinesOf(const Sketch& sketch, const PlaneField& field);
void addNullclines(const Sketch& sketch, const PlaneField& field);
/// By kind, with their eigenvalues for the pointer. `placeOf` gives a state's place on the panel.
void addFixedPoints(const Sketch& sketch, const FieldSlice& slice,
                    const std::function<Point(std::span<const float>)>& placeOf);

} // namespace odescope::views
