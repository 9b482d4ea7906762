#pragma once

#include "core/config/experiment.h"

namespace odescope {

struct CurveValue {
    double value;
    double slope;
};

/// One coordinate of β(s), the curve to track. Without points it is the unit circle, once round for each unit of s.
/// With them it is a Catmull-Rom spline through them over [0, span]. A closed one repeats; an open one stops.
CurveValue curveAt(const Points& points, double span, double s, int coordinate);

/// That spline between two neighbouring points, as coefficients of 1, t, t² and t³.
std::array<double, 4> cubicOn(const Points& points, int interval, int coordinate);

} // namespace odescope
