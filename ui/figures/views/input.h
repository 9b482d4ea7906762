#pragma once

#include "ui/figures/views/views.h"

/// The forms of the input view, and what they share.
namespace odescope::views {

void classLine(const Sketch& sketch, const Plane& plane);
void valueLine(const Sketch& sketch, const Plane& plane);
void densityLine(const Sketch& sketch, const Plane& plane);
void classPlane(const Sketch& sketch, const Plane& plane);
void valuePlane(const Sketch& sketch, const Plane& plane);
void densityPlane(const Sketch& sketch, const Plane& plane);
void trackedOutputs(const Sketch& sketch, const Plane& plane);

/// A drawing keeps its whole sheet in view, or the first stroke would fill the panel.
bool isOnSheet(const Sketch& sketch);
/// Around the dots, but not around the few of a file that lie far from the others; the footnote counts those.
Bounds boundsOfData(const Sketch& sketch, const Dots& dots);
/// As many points over the panel as the model's cost allows.
Lattice inputLattice(const Sketch& sketch, const Plane& plane);
/// Held-out rows become rings, and mistakes get a cross. Rows that are `surelyRight` are not solved.
void addData(const Sketch& sketch, Dots dots, const std::function<bool(int row)>& surelyRight = {});
/// The density of each class on the lattice, or of all together if the model does not tell them apart.
/// At a `depth` above 0 the lattice is one of the state.
Grid<float> densities(const Sketch& sketch, const Lattice& lattice, double depth = 0);
/// Tints the lattice by densities(), and returns the bar that explains the tint.
ColourBar addDensity(const Sketch& sketch, const Lattice& lattice, double depth);

} // namespace odescope::views
