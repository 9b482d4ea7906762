#include "core/analysis/diagnostics.h"
#include "ui/figures/views/field_layers.h"
#include "ui/figures/views/generation.h"
#include "ui/figures/views/input.h"
#include "ui/figures/views/task_views.h"
#include "ui/figures/views/views.h"

#include <cmath>
#include <numbers>

namespace odescope::views {
namespace {

constexpr int latticePoints = 1100;

/// Where the flow should take the points: the readout's boundary, the base Gaussian, or the curve.
void addGoal(const Sketch& sketch, const Plane& plane, const Lattice& lattice) {
    Lines goal{.colour = sketch.theme.ink(), .width = 1.5, .dashed = true};
    if (const auto find = viewsOf(sketch.analysis.model().experiment).goal)
        find(sketch, plane, lattice, goal);
    if (goal.name.isEmpty())
        return;
    sketch.addLegend({goal.name, goal.colour, LegendEntry::Kind::Dashes});
    sketch.add(std::move(goal));
}

void addWarpedGrid(const Sketch& sketch, const Plane& plane) {
    const Grid<float> states = sketch.analysis.grid().statesAt(sketch.depth());
    Lines grid{Sketch::tr("input grid"), faded(sketch.theme.good(), 0.75)};
    for (int row = 0; row < states.rows(); ++row) {
        if (row % ModelAnalysis::gridPoints == 0)
            grid.paths.emplace_back();
        grid.paths.back().push_back(plane.of(states.row(row)));
    }
    sketch.add(std::move(grid));
}

QString sliceNote(const Sketch& sketch) {
    const ModelSettings& model = sketch.analysis.settings();
    if (model.stateSize() > 2)
        return Sketch::tr(" The field is the slice through the probe; the points are projected from %n dimensions.",
                          nullptr, model.stateSize());
    if (model.dataControl)
        return sketch.analysis.task().hasBase ? Sketch::tr(" The field is that of the probe's class.")
                                              : Sketch::tr(" The field is the probe's: every other point has its own.");
    const bool analysed = sketch.options.shows(Layer::FixedPoints) || sketch.options.shows(Layer::Nullclines);
    return analysed && model.variance.kind != VarianceKind::None
               ? Sketch::tr(" The field, and so its fixed points, are those of this depth.")
               : QString();
}

/// The field that the probe rides at this depth.
FieldSlice probeSlice(const Sketch& sketch) {
    const Samples& probe = sketch.probe().samples;
    return {sketch.depth(), sketch.analysis.field().controlOf(probe.inputs.row(0), probe.labels[0])};
}

void framePaths(const Sketch& sketch, const Plane& plane, const Paths& paths) {
    Bounds bounds;
    for (int row = 0; row < paths.size(); ++row)
        for (int frame = 0; frame < count(paths.depths); frame += 4)
            bounds.add(plane.of(paths.state(row, frame)));
    sketch.frame(bounds, plane.names[0], plane.names[1], true);
}

/// No slice of an image's field says anything about its projection, so there are only the images on their way.
void ofImages(const Sketch& sketch) {
    const Paths& paths = sketch.analysis.paths();
    const Plane plane = sketch.statePlane();
    const auto project = [&](double /*s*/, std::span<const float> state) { return plane.of(state); };
    framePaths(sketch, plane, paths);
    if (sketch.options.shows(Layer::Paths))
        sketch.addPaths(paths.samples, sketch.spreadRows(paths.samples, 70), 0.3,
                        [&](int row) { return paths.trace(row, 0, sketch.depth(), project); });
    const Grid<float> states = paths.statesAt(sketch.depth());
    if (sketch.options.shows(Layer::Points))
        sketch.add(sketch.dotsOf(paths.samples, [&](int row) { return plane.of(states.row(row)); }));
    sketch.addProbePath(project);
    sketch.addColourLegend();
    sketch.figure.caption =
        Sketch::tr("%1 images at this depth, under one linear projection for all depths.").arg(paths.size());
}

/// Samples on their way from the noise, over the density that they have at this depth.
void ofSamples(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const Paths& paths = analysis.samplePaths();
    const Plane plane = sketch.statePlane();
    const double depth = sketch.depth();
    const auto place = [&](std::span<const float> state) { return plane.of(state); };
    const auto project = [&](double /*s*/, std::span<const float> state) { return plane.of(state); };
    framePaths(sketch, plane, paths);

    const Grid<float> anchor = sketch.probe().statesAt(depth);
    const FieldSlice slice = probeSlice(sketch);
    const PlaneField field = sampleField(sketch, plane, slice, anchor.row(0));
    // The panel must hold the noise, so the data fills only a part of it, and needs a fine lattice.
    const int densityPoints =
        static_cast<int>(2 * latticePoints * std::max(sketch.stage.detail, sketch.stage.atRest ? 5.0 : 0.0));
    if (sketch.options.shows(Layer::Divergence) || sketch.options.shows(Layer::Stretch))
        addBackdrop(sketch, field, false);
    else if (sketch.options.shows(Layer::Map))
        addDensity(sketch, sketch.cover(plane, anchor.row(0), analysis.affordable(densityPoints)), depth);
    if (sketch.options.shows(Layer::Streamlines))
        sketch.add(
            Lines{Sketch::tr("streamlines"), faded(sketch.theme.muted(), 0.22), streamlinesOf(sketch, field), 1});
    addNullclines(sketch, field);
    if (sketch.options.shows(Layer::Grid))
        addWarpedGrid(sketch, plane);
    addPairs(sketch, project);
    if (sketch.options.shows(Layer::Paths)) {
        Lines learned{Sketch::tr("learned paths"), faded(sketch.theme.ink(), 0.6), {}, 1.1};
        for (const int row : sketch.spreadRows(paths.samples, 48))
            learned.paths.push_back(paths.trace(row, depth, analysis.extent(), project));
        sketch.panel.note = Sketch::tr("straightness %1").arg(straightness(paths), 0, 'f', 2);
        sketch.addLegend({learned.name, learned.colour, LegendEntry::Kind::Line});
        sketch.add(std::move(learned));
    }
    if (sketch.options.shows(Layer::Boundary))
        addGoal(sketch, plane, field.lattice);
    const Grid<float> states = paths.statesAt(depth);
    Dots dots = sketch.dotsOf(paths.samples, [&](int row) { return place(states.row(row)); });
    dots.name = Sketch::tr("samples");
    dots.radius = std::clamp(std::min(sketch.size[0], sketch.size[1]) / sketch.theme.scale / 300, 0.6, 1.8);
    if (sketch.conditional())
        sketch.addColourLegend();
    else
        for (Dots::Dot& dot : dots.dots)
            dot.colour = sketch.theme.ink().rgb();
    if (sketch.options.shows(Layer::Points))
        sketch.add(std::move(dots));
    addFixedPoints(sketch, slice, place);
    sketch.addProbePath(project);

    sketch.figure.caption =
        Sketch::tr("Samples on their way from the noise, over their density at this depth.") + sliceNote(sketch);
}

void inPlane(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const Paths& paths = analysis.paths();
    const Plane plane = sketch.statePlane();
    const double depth = sketch.depth();
    const auto project = [&](double /*s*/, std::span<const float> state) { return plane.of(state); };
    framePaths(sketch, plane, paths);

    const Paths& probe = sketch.probe();
    const FieldSlice slice = probeSlice(sketch);
    const PlaneField field = sampleField(sketch, plane, slice, probe.statesAt(depth).row(0));
    addBackdrop(sketch, field, sketch.options.shows(Layer::Map));
    if (sketch.options.shows(Layer::Streamlines))
        sketch.add(Lines{Sketch::tr("streamlines"), faded(sketch.theme.muted(), 0.6), streamlinesOf(sketch, field), 1,
                         false, true});
    addNullclines(sketch, field);
    if (sketch.options.shows(Layer::Grid))
        addWarpedGrid(sketch, plane);
    if (sketch.options.shows(Layer::Paths))
        sketch.addPaths(paths.samples, sketch.spreadRows(paths.samples, paths.overruns ? 12 : 70), 0.45,
                        [&](int row) { return paths.trace(row, 0, depth, project); });
    sketch.addColourLegend();
    if (sketch.options.shows(Layer::Boundary))
        addGoal(sketch, plane, field.lattice);
    const Grid<float> states = paths.statesAt(depth);
    if (sketch.options.shows(Layer::Points))
        sketch.add(sketch.dotsOf(paths.samples, [&](int row) { return plane.of(states.row(row)); }));
    addFixedPoints(sketch, slice, [&](std::span<const float> state) { return plane.of(state); });
    sketch.addProbePath(project);
    sketch.figure.caption =
        Sketch::tr("The points at this depth, their paths so far, and the field that moves them.") + sliceNote(sketch);
}

/// A state with one entry has no plane, so its speed is drawn against it.
void onLine(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const Paths& paths = analysis.paths();
    const auto speedsAt = [&](const Paths& of, double depth) {
        Grid<float> controls;
        for (int row = 0; row < of.size(); ++row)
            controls.append(
                analysis.field()
                    .controlOf(of.samples.inputs.row(row), of.samples.labels.empty() ? 0 : of.samples.labels[row])
                    .row(0));
        const Grid<float> states = of.statesAt(depth);
        const Grid<float> slopes = analysis.field().slopes(states, depth, controls);
        Polyline points;
        for (int row = 0; row < of.size(); ++row)
            points.push_back({states(row, 0), slopes(row, 0)});
        return points;
    };
    Bounds bounds;
    bounds.add({0, 0});
    for (int i = 0; i <= 6; ++i)
        bounds.add({speedsAt(paths, analysis.extent() * i / 6)});
    sketch.frame(bounds, QStringLiteral("z"), QStringLiteral("z′"));

    const Paths& probe = sketch.probe();
    const Lattice lattice = sketch.cover(sketch.statePlane(), probe.state(0, 0), latticePoints);
    const Grid<float> slopes =
        analysis.field().slopes(lattice.points, sketch.depth(),
                                analysis.field().controlOf(probe.samples.inputs.row(0), probe.samples.labels[0]));
    Polyline curve;
    for (int i = 0; i < lattice.columns; ++i)
        curve.push_back({lattice.points(i, 0), slopes(i, 0)});
    sketch.add(Lines{Sketch::tr("rest"), sketch.theme.rule(), {{{lattice.box.low[0], 0}, {lattice.box.high[0], 0}}}});
    sketch.add(Lines{Sketch::tr("field"), sketch.theme.muted(), {curve}, 2});
    sketch.addLegend({Sketch::tr("field"), sketch.theme.muted(), LegendEntry::Kind::Line});
    addFixedPoints(sketch, probeSlice(sketch), [](std::span<const float> state) { return Point{state[0], 0}; });
    const Polyline points = speedsAt(paths, sketch.depth());
    if (sketch.options.shows(Layer::Points))
        sketch.add(sketch.dotsOf(paths.samples, [&](int row) { return points[row]; }));
    if (sketch.options.shows(Layer::Probe))
        sketch.add(Dots{
            Sketch::tr("probe"), {{speedsAt(probe, sketch.depth())[0], sketch.theme.ink().rgb(), Marker::Probe}}, 6});
    sketch.addColourLegend();
    sketch.figure.caption =
        Sketch::tr("The state is a line: points above zero move right, those below move left.") + sliceNote(sketch);
}

} // namespace

void flow(const Sketch& sketch) {
    if (sketch.ofImages())
        ofImages(sketch);
    else if (sketch.analysis.settings().stateSize() == 1)
        onLine(sketch);
    else if (sketch.analysis.task().hasBase)
        ofSamples(sketch);
    else
        inPlane(sketch);
    const QString depth = QStringLiteral("s = %1").arg(sketch.depth(), 0, 'f', 2);
    sketch.panel.note = sketch.panel.note.isEmpty() ? depth : depth + QStringLiteral(", ") + sketch.panel.note;
}

} // namespace odescope::views
