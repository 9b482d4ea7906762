#include "ui/figures/views/camera.h"
#include "ui/figures/views/generation.h"
#include "ui/figures/views/views.h"

namespace odescope::views {
namespace {

/// Three coordinates of a sample on its way.
struct Coordinates {
    std::function<Triple(double s, std::span<const float> input, std::span<const float> state)> of;
    std::array<QString, 3> names;
    bool ofStateAlone = false;
    /// The readout's boundary as normal · point + offset = 0, if it is a plane in these coordinates.
    std::optional<std::pair<Triple, double>> boundary;
};

/// The direction in which a linear readout tells two classes apart, and the boundary's offset along it.
std::optional<std::pair<Axis, double>> separation(ModelAnalysis& analysis) {
    const ModelSettings& model = analysis.settings();
    if (!analysis.task().predictsClass() || model.takesImages() || model.outputs != 2 ||
        (model.output.kind == OutputKind::Linear && !model.output.hidden.empty()))
        return std::nullopt;
    Grid<float> corners(model.stateSize() + 1, model.stateSize());
    for (int d = 0; d < model.stateSize(); ++d)
        corners(d + 1, d) = 1;
    const Grid<float> logits = analysis.field().readout(corners);
    const auto margin = [&](int row) { return static_cast<double>(logits(row, 0)) - logits(row, 1); };
    Axis normal;
    double length = 1e-12;
    for (int d = 0; d < model.stateSize(); ++d)
        length = std::hypot(length, normal.direction.emplace_back(margin(d + 1) - margin(0)));
    for (double& entry : normal.direction)
        entry /= length;
    return std::pair(normal, margin(0) / length);
}

Coordinates coordinatesOf(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const int size = analysis.paths().outcome.states.columns();
    const auto apart = separation(analysis);
    if (size == 1)
        return {[](double s, auto input, auto state) {
                    return Triple{s, input[0], state[0]};
                },
                {QStringLiteral("s"), QStringLiteral("x"), QStringLiteral("z")}};
    if (size == 2 || sketch.options.shows(Layer::DepthAxis)) {
        const Plane plane = sketch.statePlane();
        return {[plane](double s, auto /*input*/, auto state) {
                    return Triple{s, plane.axes[0].of(state), plane.axes[1].of(state)};
                },
                {QStringLiteral("s"), plane.names[0], plane.names[1]}};
    }

    std::vector<Axis> axes{Axis::along(0, size), Axis::along(1, size), Axis::along(2, size)};
    Coordinates result{{}, {Sketch::stateName(0), Sketch::stateName(1), Sketch::stateName(2)}, true};
    if (size > 3) {
        result.names = {Sketch::tr("PC 1"), Sketch::tr("PC 2"), apart ? Sketch::tr("readout") : Sketch::tr("PC 3")};
        // With the readout's direction as one axis, its boundary is the same plane for all points.
        axes = apart ? principalAxes(analysis.paths().statesAt(0), 2, analysis.progress(), &apart->first)
                     : analysis.principalStateAxes();
        if (apart)
            axes.push_back(apart->first);
    }
    result.of = [axes](double /*s*/, auto /*input*/, auto state) {
        return Triple{axes[0].of(state), axes[1].of(state), axes[2].of(state)};
    };
    if (apart) {
        const std::vector<double>& normal = apart->first.direction;
        result.boundary = {size > 3 ? Triple{0, 0, 1} : Triple{normal[0], normal[1], normal[2]}, apart->second};
    }
    return result;
}

template <class Side>
Polyline boundaryInBox(const Camera& camera, const Side& side) {
    Polyline outline;
    Point centre{};
    camera.forEachEdge([&](int d, Triple from, const Triple& to) {
        if (side(from) * side(to) >= 0)
            return;
        from[d] += (to[d] - from[d]) * side(from) / (side(from) - side(to));
        outline.push_back(camera.onScreen(from));
    });
    for (const Point& point : outline)
        centre = {centre[0] + point[0] / count(outline), centre[1] + point[1] / count(outline)};
    std::ranges::sort(outline, {}, [&](Point at) { return std::atan2(at[1] - centre[1], at[0] - centre[0]); });
    return outline;
}

} // namespace

void space(const Sketch& sketch) {
    const Paths& paths = sketch.analysis.paths();
    const Coordinates coordinates = coordinatesOf(sketch);
    std::array<Bounds, 3> ranges;
    for (int row = 0; row < paths.size(); ++row)
        for (int frame = 0; frame < count(paths.depths); frame += 8) {
            const Triple at =
                coordinates.of(paths.depths[frame], paths.samples.inputs.row(row), paths.state(row, frame));
            for (int d = 0; d < 3; ++d)
                ranges[d].add({at[d], 0});
        }
    Triple low;
    Triple high;
    const double longest = std::max({ranges[0].box().size(0), ranges[1].box().size(0), ranges[2].box().size(0)});
    for (int d = 0; d < 3; ++d) {
        const double slack = coordinates.ofStateAlone ? std::max(0.0, 0.4 * longest - ranges[d].box().size(0)) / 2 : 0;
        low[d] = ranges[d].box().low[0] - slack;
        high[d] = ranges[d].box().high[0] + slack;
    }
    const Camera camera(low, high, coordinates.ofStateAlone, sketch.options);
    frameSpace(sketch, camera, coordinates.names);
    sketch.panel.note = QStringLiteral("s = %1").arg(sketch.depth(), 0, 'f', 2);

    const auto projectorFor = [&](std::span<const float> input) {
        return [&, input](double s, std::span<const float> state) {
            return camera.onScreen(coordinates.of(s, input, state));
        };
    };
    if (sketch.options.shows(Layer::Paths))
        sketch.addPaths(paths.samples, sketch.spreadRows(paths.samples, paths.overruns ? 12 : 70), 0.4, [&](int row) {
            return paths.trace(row, 0, sketch.depth(), projectorFor(paths.samples.inputs.row(row)));
        });

    const Grid<float> states = paths.statesAt(sketch.depth());
    const std::vector<QRgb> colours = sketch.coloursOf(paths.samples);
    std::vector<std::pair<Triple, QRgb>> points;
    for (int row = 0; row < paths.size() && sketch.options.shows(Layer::Points); ++row) {
        const double s = paths.overruns ? sketch.depth() : std::min(sketch.depth(), paths.outcome.stops[row]);
        if (const Triple at = coordinates.of(s, paths.samples.inputs.row(row), states.row(row));
            std::isfinite(camera.seen(at).z()))
            points.emplace_back(at, colours[row]);
    }
    std::ranges::sort(points, {}, [&](const auto& point) { return camera.seen(point.first).z(); });

    const auto [normal, offset] = coordinates.boundary.value_or(std::pair(Triple{}, 0.0));
    const auto side = [n = normal, c = offset](const Triple& at) {
        return n[0] * at[0] + n[1] * at[1] + n[2] * at[2] + c;
    };
    const bool normalFacesViewer = camera.seen(normal).z() > camera.seen({}).z();
    for (const bool front : {false, true}) {
        Dots dots{.name = Sketch::tr("data"), .radius = sketch.dotRadius(paths.size())};
        for (const auto& [at, colour] : points)
            if (((side(at) > 0) == normalFacesViewer) == front)
                dots.dots.push_back({camera.onScreen(at), colour});
        sketch.add(std::move(dots));
        if (!front && coordinates.boundary && sketch.options.shows(Layer::Boundary))
            sketch.add(Patches{
                Sketch::tr("readout's boundary"), faded(sketch.theme.muted(), 0.28), {boundaryInBox(camera, side)}});
    }
    if (sketch.analysis.task().hasBase && sketch.analysis.settings().inputs > 1 &&
        sketch.options.shows(Layer::Boundary)) {
        Lines base = baseRings(
            sketch, [&](std::span<const float> state) { return projectorFor(state)(sketch.analysis.extent(), state); });
        sketch.addLegend({base.name, base.colour, LegendEntry::Kind::Dashes});
        sketch.add(std::move(base));
    }
    sketch.addProbePath(projectorFor(sketch.probe().samples.inputs.row(0)));
    sketch.addColourLegend();
    sketch.figure.caption = !coordinates.ofStateAlone ? Sketch::tr("The paths drawn out along the depth. Drag to turn.")
                            : coordinates.boundary
                                ? Sketch::tr("The state in space, with the readout's separating plane. Drag to turn.")
                                : Sketch::tr("The state in space. Drag to turn.");
    if (const int size = sketch.analysis.field().architecture().stateValues();
        size > (coordinates.ofStateAlone ? 3 : 2))
        sketch.figure.caption += Sketch::tr(" It is projected from %n dimensions.", nullptr, size);
}

} // namespace odescope::views
