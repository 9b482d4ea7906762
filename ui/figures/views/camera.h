#pragma once

#include "ui/figures/sketch.h"

#include <QMatrix4x4>
#include <QtMath>

namespace odescope::views {

using Triple = std::array<double, 3>;

/// An orthographic camera on a box, which it scales to fit the unit sphere.
class Camera {
public:
    Camera(const Triple& low, const Triple& high, bool equalUnits, const ViewOptions& options)
        : low_(low), high_(high) {
        const double diagonal = std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
        for (int d = 0; d < 3; ++d)
            unit_[d] = equalUnits ? 2 / diagonal : 1.2 / (high[d] - low[d]);
        turn_.rotate(static_cast<float>(qRadiansToDegrees(options.pitch) - 90), 1, 0, 0);
        turn_.rotate(static_cast<float>(qRadiansToDegrees(options.yaw)), 0, 0, 1);
    }

    /// x and y are on the screen; z grows towards the viewer.
    QVector3D seen(const Triple& point) const {
        const auto centred = [&](int d) {
            return static_cast<float>((point[d] - (low_[d] + high_[d]) / 2) * unit_[d]);
        };
        return turn_.mapVector({centred(0), centred(1), centred(2)});
    }
    Point onScreen(const Triple& point) const {
        const QVector3D at = seen(point);
        return {at.x(), at.y()};
    }
    Triple corner(unsigned bits) const {
        return {(bits & 1U ? high_ : low_)[0], (bits & 2U ? high_ : low_)[1], (bits & 4U ? high_ : low_)[2]};
    }
    template <class Visit>
    void forEachEdge(const Visit& visit) const {
        for (unsigned bits = 0; bits < 8; ++bits)
            for (unsigned d = 0; d < 3; ++d)
                if ((bits >> d & 1U) == 0)
                    visit(static_cast<int>(d), corner(bits), corner(bits | 1U << d));
    }

private:
    Triple low_;
    Triple high_;
    Triple unit_{};
    QMatrix4x4 turn_;
};

/// Makes the panel one that turns, and draws the box with the names of its edges.
void frameSpace(const Sketch& sketch, const Camera& camera, const std::array<QString, 3>& names);

} // namespace odescope::views
