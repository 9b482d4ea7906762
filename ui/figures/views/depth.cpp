#include "core/analysis/contours.h"
#include "core/analysis/diagnostics.h"
#include "core/data/curve.h"
#include "ui/figures/views/generation.h"
#include "ui/figures/views/views.h"

namespace odescope::views {
namespace {

/// In the plane of s and z, a path's direction is (1, f).
void addStreamlines(const Sketch& sketch, const Axis& axis) {
    constexpr int columns = 40;
    constexpr int rows = 2 * laneCount;
    const Box& window = sketch.panel.window;
    const Box box{{std::max(window.low[0], 0.0), window.low[1]},
                  {std::min(window.high[0], sketch.analysis.extent()), window.high[1]}};
    if (box.size(0) <= 0)
        return;
    FieldSampler& field = sketch.analysis.field();
    const Samples& probe = sketch.probe().samples;
    const Grid<float> states = lattice({{box.low[1], 0}, {box.high[1], 0}}, rows, 1, axis, nullptr, std::array{0.0F});
    Grid<float> dy(rows, columns);
    for (int column = 0; column < columns; ++column) {
        const Grid<float> slopes = field.slopes(states, box.at(column / (columns - 1.0), 0)[0],
                                                field.controlOf(probe.inputs.row(0), probe.labels[0]));
        for (int row = 0; row < rows; ++row)
            dy(row, column) = slopes(row, 0);
    }
    const Point size{sketch.size[0] * box.size(0) / window.size(0), sketch.size[1]};
    sketch.add(Lines{Sketch::tr("streamlines"), faded(sketch.theme.muted(), 0.35),
                     streamlines({rows, columns, 1}, dy, box, size, 26 * sketch.theme.scale), 1, false, true});
}

/// What the first output should be: a value at each row's stop, or the curve.
std::optional<Mark> targetsOf(const Sketch& sketch, std::span<const int> rows, int entry, Bounds& bounds) {
    const Experiment& experiment = sketch.analysis.model().experiment;
    const Paths& paths = sketch.analysis.paths();
    if (experiment.model.output.kind != OutputKind::Identity || entry >= experiment.model.outputs)
        return std::nullopt;
    if (taskOf(experiment).followsCurve) {
        Polyline curve;
        const Points& drawn = experiment.data.curve;
        const bool repeats = drawn.empty() || drawn.front() == drawn.back();
        for (const double s : paths.depths)
            if (repeats || s <= experiment.model.depth.span * (1 + 1e-9))
                curve.push_back({s, curveAt(experiment.data.curve, experiment.model.depth.span, s, entry).value});
        bounds.add({curve});
        sketch.addLegend({Sketch::tr("target"), sketch.theme.ink(), LegendEntry::Kind::Dashes});
        return Lines{Sketch::tr("target"), sketch.theme.ink(), {curve}, 2, true};
    }
    if (!taskOf(experiment).predictsNumbers())
        return std::nullopt;
    Dots targets{.name = Sketch::tr("target"), .radius = 5};
    const std::vector<QRgb> colours = sketch.coloursOf(paths.samples);
    for (const int row : rows) {
        targets.dots.push_back(
            {{paths.outcome.stops[row], paths.samples.targets(row, entry)}, colours[row], Marker::Diamond});
        bounds.add(targets.dots.back().at);
    }
    sketch.addLegend({targets.name, sketch.theme.muted(), LegendEntry::Kind::Dot, Marker::Diamond});
    return targets;
}

QString explanation(const ModelSettings& model, bool crossed) {
    if (model.takesImages())
        return Sketch::tr("The images along the direction that parts the classes best, against depth.");
    if (model.stateSize() > 1)
        return Sketch::tr("One of %1 coordinates against depth. Paths that cross here are apart in the others.")
            .arg(model.stateSize());
    if (model.dataControl)
        return Sketch::tr("Paths may cross, since each rides a field of its own. The streamlines are the probe's.");
    if (crossed)
        return Sketch::tr("True paths on a line cannot cross: the solver's coarse steps made these crossings.");
    return model.adaptiveDepth()
               ? Sketch::tr("All paths ride one field and never cross, but each stops at its own depth.")
               : Sketch::tr("All paths ride one field, so they keep their order and never cross.");
}

} // namespace

void depth(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const ModelSettings& model = analysis.settings();
    const Paths& paths = analysis.paths();
    const int entry = std::clamp(sketch.options.axes[0], 0, model.stateSize() - 1);
    const bool images = sketch.ofImages();
    const bool ofLine = model.stateSize() == 1 && !images;
    const Axis axis = images ? sketch.statePlane().axes[0] : Axis::along(entry, model.stateSize());
    const auto project = [&](double s, std::span<const float> state) {
        return Point{s, images ? axis.of(state) : state[entry]};
    };
    const std::vector<int> rows =
        sketch.spreadRows(paths.samples, model.inputs == 1 && paths.samples.labels.empty() ? 14 : 48);

    Bounds bounds;
    for (const int row : rows)
        bounds.add({paths.trace(row, 0, analysis.extent(), project)});
    if (bounds.empty())
        bounds.add({{{0, -1}, {analysis.extent(), 1}}});
    sketch.addColourLegend();
    const std::optional<Mark> targets = targetsOf(sketch, rows, entry, bounds);
    const std::optional<Lines> base = analysis.task().hasBase ? std::optional(baseCurves(sketch, entry)) : std::nullopt;
    if (base)
        bounds.add(base->paths);
    sketch.frame(bounds, Sketch::tr("depth s"),
                 images || ofLine ? sketch.statePlane().names[0] : Sketch::stateName(entry));
    sketch.panel.cursor = Cursor::Depth;

    if (ofLine && sketch.options.shows(Layer::Streamlines))
        addStreamlines(sketch, axis);
    if (base) {
        sketch.addLegend({base->name, base->colour, LegendEntry::Kind::Dashes});
        sketch.add(*base);
    }
    addPairs(sketch, project);
    if (sketch.options.shows(Layer::Paths))
        sketch.addPaths(paths.samples, rows, model.inputs == 1 ? 0.9 : 0.6,
                        [&](int row) { return paths.trace(row, 0, analysis.extent(), project); });
    if (targets)
        sketch.add(*targets);
    const std::vector<QRgb> colours = sketch.coloursOf(paths.samples);
    Dots stops{.name = Sketch::tr("stop")};
    for (const int row : rows)
        stops.dots.push_back({paths.trace(row, 0, paths.outcome.stops[row], project).back(), colours[row]});
    if (sketch.options.shows(Layer::Points))
        sketch.add(std::move(stops));

    const bool impossible = ofLine && !model.dataControl;
    Dots marks{.name = Sketch::tr("crossing"), .radius = 3};
    for (const Point& at : model.inputs == 1 && !images ? crossings(paths, rows, axis) : std::vector<Point>{})
        marks.dots.push_back({at, (impossible ? sketch.theme.alert() : sketch.theme.muted()).rgb(), Marker::Cross});
    if (!marks.dots.empty()) {
        sketch.addLegend({marks.name, QColor(marks.dots[0].colour), LegendEntry::Kind::Dot, Marker::Cross});
        if (impossible)
            sketch.panel.note = Sketch::tr("The solver made these paths cross");
    }
    sketch.figure.caption = explanation(model, !marks.dots.empty());
    // A few dozen are enough to say that paths cross; hundreds would hide them.
    const size_t stride = 1 + marks.dots.size() / 40;
    std::erase_if(marks.dots, [&, index = size_t{0}](const Dots::Dot&) mutable { return index++ % stride != 0; });
    sketch.add(std::move(marks));
    sketch.addProbePath(project);
}

} // namespace odescope::views
