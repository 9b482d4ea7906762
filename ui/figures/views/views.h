#pragma once

#include "ui/figures/sketch.h"

/// One function a view. Each fills a panel for one subject, and gives the figure its caption and legend.
namespace odescope::views {

void input(const Sketch& sketch);
void flow(const Sketch& sketch);
void depth(const Sketch& sketch);
void space(const Sketch& sketch);
void nfeMap(const Sketch& sketch);
void depthMap(const Sketch& sketch);
void weights(const Sketch& sketch);
void steps(const Sketch& sketch);
void check(const Sketch& sketch);
void readout(const Sketch& sketch);
/// Overlays all subjects, so it makes its own panels.
Figure metrics(const Stage& stage, const ViewOptions& options);

/// Sets the window around the data in the input plane, and returns the rows' dots.
Dots frameInputs(const Sketch& sketch, const Plane& plane);
/// β(s) over the span.
Polyline targetCurve(const Experiment& experiment);

} // namespace odescope::views
