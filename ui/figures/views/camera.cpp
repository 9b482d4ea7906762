#include "ui/figures/views/camera.h"

namespace odescope::views {

void frameSpace(const Sketch& sketch, const Camera& camera, const std::array<QString, 3>& names) {
    Bounds sphere;
    sphere.add({{{-1.02, -0.86}, {1.02, 0.86}}});
    sketch.frame(sphere, {}, {}, true);
    sketch.panel.showsAxes = false;
    sketch.panel.role = PanelRole::Rotating;

    Lines edges{Sketch::tr("box"), mixed(sketch.theme.rule(), sketch.theme.muted(), 0.25)};
    std::array<Point, 3> outermost{};
    const auto merit = [](Point at) { return std::hypot(at[0], at[1]) - 0.1 * (at[0] + at[1]); };
    camera.forEachEdge([&](int d, const Triple& from, const Triple& to) {
        const Polyline& edge = edges.paths.emplace_back(Polyline{camera.onScreen(from), camera.onScreen(to)});
        const Point middle{(edge[0][0] + edge[1][0]) / 2, (edge[0][1] + edge[1][1]) / 2};
        if ((d == 2 || from[2] == camera.corner(0)[2]) && merit(middle) > merit(outermost[d]))
            outermost[d] = middle;
    });
    sketch.add(std::move(edges));
    for (int d = 0; d < 3; ++d) {
        const double push = 1 + 0.14 / std::max(0.1, std::hypot(outermost[d][0], outermost[d][1]));
        sketch.add(Label{names[d], {outermost[d][0] * push, outermost[d][1] * push}});
    }
}

} // namespace odescope::views
