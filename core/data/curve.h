#pragma once

#include "core/config/experiment.h"

namespace odescope {

struct CurveValue {
    double value;
    double slope;
};

/// One coordinate of β(s), the curve to track. Without points it is the unit circle, once round for each unit of s.
/// With them it is a Catmull-Rom spline through them over [0, span]. A closed one repeats; an open one stops. It is
/// closed if its first and last points are equal. `slope` is the derivative by s. There must be no points or at least
/// two, and with points `span` must be positive.
CurveValue curveAt(const Points& points, double span, double s, int coordinate);

/// That spline from point `interval` to the next, as coefficients of 1, t, t² and t³ for t in [0, 1].
std::array<double, 4> cubicOn(const Points& points, int interval, int coordinate);

} // namespace odescope
