#include "ui/figures/views/views.h"

#include <cmath>

namespace odescope::views {
namespace {

/// Draws a figure of each input's solve over the input plane, or along the input line.
template <class Value>
void mapOverInputs(const Sketch& sketch, const QString& name, bool smooth, const Value& valueOf) {
    if (sketch.ofImages()) {
        gallery(sketch,
                [&](const Outcome& outcome, int row) { return Label{name + u' ' + brief(valueOf(outcome, row))}; });
        return;
    }
    ModelAnalysis& analysis = sketch.analysis;
    const Plane plane = sketch.inputPlane();
    const Samples& probe = sketch.probe().samples;
    // Each point alone: under batch control its cost would be that of its neighbours on the lattice.
    SolverSettings alone = analysis.model().experiment.solver;
    alone.control = Control::Sample;
    const int points = analysis.affordable(static_cast<int>(2000 * sketch.stage.detail));
    Point handle = plane.of(probe.inputs.row(0));

    if (analysis.settings().inputs == 1) {
        const Outcome rows = analysis.solve(analysis.shown(), {}, &alone);
        const Dots dots = sketch.dotsOf(analysis.shown(), [&](int row) {
            return Point{plane.axes[0].of(analysis.shown().inputs.row(row)), valueOf(rows, row)};
        });
        Bounds bounds;
        for (const Dots::Dot& dot : dots.dots)
            bounds.add({{dot.at, {dot.at[0], 0}}});
        sketch.frame(bounds, plane.names[0], name);
        const Lattice lattice = sketch.cover(plane, probe.inputs.row(0), points);
        const Outcome& outcome = sketch.solve(lattice, probe.labels[0], &alone);
        Polyline curve;
        for (int i = 0; i < lattice.columns; ++i)
            curve.push_back({plane.axes[0].of(lattice.points.row(i)), valueOf(outcome, i)});
        sketch.add(Lines{name, sketch.theme.muted(), {curve}, 1.5});
        if (sketch.options.shows(Layer::Points))
            sketch.add(dots);
        handle[1] = valueOf(sketch.probe().outcome, 0);
    } else {
        Dots dots = frameInputs(sketch, plane);
        const Lattice lattice = sketch.cover(plane, probe.inputs.row(0), points);
        const Outcome& outcome = sketch.solve(lattice, probe.labels[0], &alone);
        const Grid<float> values = lattice.shaped([&](int i) { return valueOf(outcome, i); });
        const auto [low, high] = std::ranges::minmax(values.values());
        sketch.addMap(lattice.box, values, {name, Theme::valueMap(), low, high}, smooth);
        // Rings, because a plain dot is lost where the map has its colour.
        dots.radius = std::min(dots.radius, 2.5);
        for (Dots::Dot& dot : dots.dots)
            dot = {dot.at, analysis.task().predictsNumbers() ? sketch.theme.muted().rgb() : dot.colour, Marker::Ring};
        if (sketch.options.shows(Layer::Points))
            sketch.add(std::move(dots));
    }
    if (!analysis.task().predictsNumbers() || analysis.settings().inputs == 1)
        sketch.addColourLegend();
    sketch.addProbeHandle(plane, handle);
    if (analysis.settings().inputs > 2 || (analysis.task().hasBase && sketch.conditional()))
        sketch.figure.caption += Sketch::tr(" This is the slice through the probe.");
}

} // namespace

void nfeMap(const Sketch& sketch) {
    const bool uniform = !sketch.analysis.model().experiment.solver.adaptive();
    sketch.figure.caption = uniform ? Sketch::tr("Fixed steps cost the same everywhere; an adaptive solver would not.")
                            : sketch.ofImages() && sketch.analysis.model().experiment.solver.pooled()
                                ? Sketch::tr("Under batch control, images that are solved together share their NFE.")
                                : Sketch::tr("The evaluations of f that each input costs when it is solved alone.");
    mapOverInputs(sketch, Sketch::tr("NFE"), false,
                  [](const Outcome& outcome, int row) { return 1.0 * outcome.nfe[row]; });
}

void depthMap(const Sketch& sketch) {
    sketch.figure.caption = Sketch::tr("The depth S(x) at which each input stops.");
    if (sketch.analysis.settings().adaptiveDepth())
        mapOverInputs(sketch, QStringLiteral("S(x)"), true,
                      [](const Outcome& outcome, int row) { return outcome.stops[row]; });
    else
        sketch.panel.notice = Sketch::tr("Every input stops at S = %1. Choose adaptive depth to give each its own.")
                                  .arg(brief(sketch.analysis.settings().depth.span));
}

} // namespace odescope::views
