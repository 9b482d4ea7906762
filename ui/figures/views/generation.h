#pragma once

#include "ui/figures/sketch.h"

/// What several views draw of a density: the noise from which its samples come, and their way from there.
namespace odescope::views {

/// A ring of two standard deviations around each base Gaussian, in the plane of the state's axes.
Lines baseRings(const Sketch& sketch, const std::function<Point(std::span<const float> state)>& project);
/// Each base Gaussian's curve over one entry of the state, standing on the last depth.
Lines baseCurves(const Sketch& sketch, int entry);
/// The straight lines of some pairs as flow matching draws them, if their layer is shown.
void addPairs(const Sketch& sketch, const std::function<Point(double s, std::span<const float> state)>& project);

} // namespace odescope::views
