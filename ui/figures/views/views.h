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
void channels(const Sketch& sketch);
void confusion(const Sketch& sketch);
void quality(const Sketch& sketch);
/// One variable of a dynamics against time. It has seriesPanels() parts.
void series(const Sketch& sketch);
int seriesPanels(const Experiment& experiment, const ViewOptions& options);
/// What the flow and the space are for a dynamics.
void portrait(const Sketch& sketch);
void portraitInSpace(const Sketch& sketch);
/// Overlays all subjects, so it makes its own panels.
Figure metrics(const Stage& stage, const ViewOptions& options);

/// What the input views are for images: some of them, each over what `captionOf` says of its row in the outcome.
void gallery(const Sketch& sketch, const std::function<Label(const Outcome& outcome, int row)>& captionOf);
/// The gallery with each image's predicted class.
void predictions(const Sketch& sketch);

/// Sets the window around the data in the input plane, and returns the rows' dots.
Dots frameInputs(const Sketch& sketch, const Plane& plane);
/// β(s) over the span.
Polyline targetCurve(const Experiment& experiment);

} // namespace odescope::views
