#include "core/data/curve.h"

#include "core/base/grid.h"

#include <cmath>
#include <numbers>

namespace odescope {

std::array<double, 4> cubicOn(const Points& points, int interval, int coordinate) {
    const int intervals = count(points) - 1;
    const bool closed = points.front() == points.back();
    const auto at = [&](int offset) {
        const int index = interval + offset;
        return points[closed ? (index + intervals) % intervals : std::clamp(index, 0, intervals)][coordinate];
    };
    return {at(0), (at(1) - at(-1)) / 2, at(-1) - 2.5 * at(0) + 2 * at(1) - at(2) / 2,
            (at(2) - at(-1)) / 2 + 1.5 * (at(0) - at(1))};
}

CurveValue curveAt(const Points& points, double span, double s, int coordinate) {
    if (points.empty()) {
        const double turn = 2 * std::numbers::pi;
        const double phase = turn * (s - 0.25 * coordinate);
        return {std::cos(phase), -turn * std::sin(phase)};
    }
    const int intervals = count(points) - 1;
    const bool closed = points.front() == points.back();
    const double u = s / span;
    if (!closed && !(u <= 1))
        return {points.back()[coordinate], 0};

    const double position = (closed ? u - std::floor(u) : u) * intervals;
    const int interval = std::min(static_cast<int>(position), intervals - 1);
    const double t = position - interval;
    const auto [constant, linear, square, cubic] = cubicOn(points, interval, coordinate);
    return {constant + t * (linear + t * (square + t * cubic)),
            (linear + t * (2 * square + 3 * t * cubic)) * intervals / span};
}

} // namespace odescope
