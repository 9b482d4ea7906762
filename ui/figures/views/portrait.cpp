#include "ui/figures/views/field_layers.h"
#include "ui/figures/views/input.h"
#include "ui/figures/views/true_field.h"

namespace odescope::views {
namespace {

/// More paths would hide the field.
constexpr int mostSeries = 8;
/// The field counts as backed by data within about so many pixels of it.
constexpr double backedPixels = 22;

Polyline lineIn(const Plane& plane, const Trail& trail) {
    Polyline line;
    for (int i = 0; i < trail.states.rows(); ++i)
        line.push_back(plane.of(trail.states.row(i)));
    return line;
}

/// The cells of a panel that lie near some of the given points.
class Backing {
public:
    explicit Backing(const Sketch& sketch)
        : window_(sketch.panel.window),
          cells_(1 + static_cast<int>(reach * sketch.size[1] / (backedPixels * sketch.theme.scale)),
                 1 + static_cast<int>(reach * sketch.size[0] / (backedPixels * sketch.theme.scale))) {}

    void add(Point at) {
        const auto [row, column] = cellOf(at);
        for (int down = -reach; down <= reach; ++down)
            for (int across = -reach; across <= reach; ++across)
                if (down * down + across * across <= reach * reach + 1 && holds(row + down, column + across))
                    cells_(row + down, column + across) = 1;
    }

    bool backs(Point at) const {
        const auto [row, column] = cellOf(at);
        return holds(row, column) && cells_(row, column) != 0;
    }

private:
    static constexpr int reach = 3;

    bool holds(int row, int column) const {
        return row >= 0 && column >= 0 && row < cells_.rows() && column < cells_.columns();
    }
    std::pair<int, int> cellOf(Point at) const {
        const auto index = [&](int axis, int cells) {
            const double exact = (at[axis] - window_.low[axis]) / window_.size(axis) * cells;
            return std::abs(exact) < 1e6 ? static_cast<int>(std::floor(exact)) : -1'000'000;
        };
        return {index(1, cells_.rows()), index(0, cells_.columns())};
    }

    Box window_;
    Grid<std::uint8_t> cells_;
};

/// The field is only a guess where no training row has been, and is faint there.
void addStreamlines(const Sketch& sketch, const PlaneField& field, const Dots& dots, const Lines& fits) {
    Backing backing(sketch);
    for (const Dots::Dot& dot : dots.dots)
        if (dot.marker == Marker::Disc)
            backing.add(dot.at);
    for (const Polyline& path : dots.dots.empty() ? fits.paths : std::vector<Polyline>())
        for (size_t i = 0; i < path.size(); i += 1 + path.size() / 5000)
            backing.add(path[i]);
    std::array sides{Lines{Sketch::tr("far from the data"), faded(sketch.theme.muted(), 0.22), {}, 1, false, true},
                     Lines{Sketch::tr("learned field"), faded(sketch.theme.muted(), 0.8), {}, 1, false, true}};
    for (const Polyline& line : streamlinesOf(sketch, field))
        for (auto first = line.begin(); first != line.end();) {
            const bool backed = backing.backs(*first);
            const auto end = std::find_if(first, line.end(), [&](Point at) { return backing.backs(at) != backed; });
            sides[backed ? 1 : 0].paths.emplace_back(first, end == line.end() ? end : end + 1);
            first = end;
        }
    sketch.addLegend({sides[1].name, sides[1].colour, LegendEntry::Kind::Line});
    for (Lines& lines : sides)
        sketch.add(std::move(lines));
}

std::vector<float> probeState(const Sketch& sketch, const Trail& launched) {
    return launched.depths.empty() ? std::vector<float>(sketch.analysis.settings().stateSize())
                                   : stateOn(launched, launched.depths[0]);
}

FieldSlice sliceThrough(const Sketch& sketch, std::span<const float> start) {
    return {sketch.depth(), sketch.analysis.field().controlOf(start, 0)};
}

QString sliceNote(const Sketch& sketch, int shownEntries) {
    const ModelSettings& model = sketch.analysis.settings();
    QString note;
    if (model.stateSize() > shownEntries || model.dataControl)
        note += Sketch::tr(" The field is the slice through the probe's start.");
    if (model.forcings > 0)
        note += Sketch::tr(" It is shown at the mean forcing.");
    if (model.variance.kind != VarianceKind::None)
        note += Sketch::tr(" It is that of %1 = %2.")
                    .arg(timeAxis(sketch).name, brief(timeAxis(sketch).of(sketch.depth())));
    return note;
}

/// A click moves the probe in the plane, and leaves the other entries of its start.
void offerProbe(const Sketch& sketch, const Plane& plane, const std::vector<float>& start, bool movesHidden) {
    sketch.panel.role = PanelRole::Input;
    sketch.panel.probeAt = [=, scaling = sketch.encoding().inputs,
                            variables = sketch.analysis.settings().inputs](Point at, bool /*snaps*/) {
        std::vector<float> moved = start;
        for (int axis = 0; axis < std::min(2, count(start)); ++axis)
            plane.axes[axis].place(moved, at[axis]);
        Probe probe;
        for (int c = 0; c < (movesHidden ? count(moved) : variables); ++c)
            probe.input.push_back(c < variables ? scaling.decode(c, moved[c]) : moved[c]);
        return probe;
    };
}

/// Where each series is at the depth, once the slider has left its end.
void addPresent(const Sketch& sketch, std::span<const int> series, const Plane& plane) {
    Dots present{.name = Sketch::tr("now"), .radius = 4};
    for (const int each : series)
        if (const Trail& trail = seriesPathsOf(sketch).fits[each]; sketch.depthFraction < 1 && !trail.depths.empty())
            present.dots.push_back({plane.of(stateOn(trail, sketch.depth())), sketch.theme.ink().rgb()});
    sketch.add(std::move(present));
}

void inPlane(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const ModelSettings& model = analysis.settings();
    const std::array<int, 2> indices = sketch.chosenAxes(model.stateSize());
    const std::array entries{stateEntry(sketch, indices[0]), stateEntry(sketch, indices[1])};
    const Plane plane{{entries[0].axis, entries[1].axis}, {entries[0].name, entries[1].name}};
    const bool showsRows = entries[0].variable && entries[1].variable;
    const std::vector<int> dotted = chosenSeries(sketch, 4 * mostSeries);
    const std::vector<int> series = chosenSeries(sketch, model.forcings > 0 ? mostSeries / 2 : mostSeries);
    const auto lineOf = [&](const Trail& trail) { return lineIn(plane, trail); };

    Dots dots = !showsRows ? Dots() : rowDots(sketch, dotted, [&](int row) {
        const auto valueOn = [&](const StateEntry& entry) {
            return sketch.encoding().inputs.decode(*entry.variable,
                                                   analysis.shown().record->values(row, *entry.variable));
        };
        return Point{valueOn(entries[0]), valueOn(entries[1])};
    });
    const std::array<Lines, 2> whole = fitLines(sketch, series, lineOf);
    Bounds bounds;
    for (const Dots::Dot& dot : dots.dots)
        bounds.add(dot.at);
    if (!showsRows)
        for (const Lines& lines : whole)
            bounds.add(lines.paths);
    if (showsRows && isOnSheet(sketch))
        bounds.add({{{-2.3, -2.3}, {2.3, 2.3}}});
    sketch.frame(bounds, plane.names[0], plane.names[1], isOnSheet(sketch) && showsRows);
    sketch.panel.takesPen = indices == std::array{0, 1};

    const Trail launched = analysis.launched(sketch.stage.probe);
    const std::vector<float> start = probeState(sketch, launched);
    const FieldSlice slice = sliceThrough(sketch, start);
    // Positions of higher order move by their velocities, so in their plane the field is the same everywhere.
    const bool hasField = model.order.degree == 1 || std::ranges::max(indices) >= model.higherOrderSize();
    const bool blank = series.empty() && analysis.model().weights == initialWeights(analysis.model().experiment);
    if (hasField && !blank) {
        const PlaneField field = sampleField(sketch, plane, slice, start);
        addBackdrop(sketch, field, false);
        if (const TrueField truth = trueFieldOver(sketch, entries))
            addTrueArrows(sketch, truth);
        if (sketch.options.shows(Layer::Streamlines))
            addStreamlines(sketch, field, dots, whole[0]);
        addNullclines(sketch, field);
    }
    if (sketch.options.shows(Layer::Points))
        sketch.add(std::move(dots));
    addFits(sketch, sketch.depthFraction < 1 ? fitLines(sketch, series, lineOf, sketch.depth()) : whole);
    addPresent(sketch, series, plane);
    addFixedPoints(sketch, slice, [&](std::span<const float> state) { return plane.of(state); });

    offerProbe(sketch, plane, start,
               std::ranges::max(indices) >= model.inputs || model.output.kind != OutputKind::Identity);
    if (sketch.options.shows(Layer::Probe) && sketch.stage.probe) {
        sketch.panel.probe = plane.of(start);
        sketch.add(Lines{Sketch::tr("probe"), sketch.theme.ink(), {thinned(sketch, lineOf(launched))}, 2});
        sketch.add(Dots{Sketch::tr("probe"), {{plane.of(start), sketch.theme.ink().rgb(), Marker::Probe}}, 6});
    }
    if (blank)
        sketch.panel.notice = Sketch::tr("No motion yet: draw one here with the pen.");
    sketch.figure.caption =
        hasField ? Sketch::tr("The learned field, faint where no data backs it, and its paths from the first rows.") +
                       sliceNote(sketch, 2)
                 : Sketch::tr("Paths may cross here, since they differ in their velocities, which are not shown.");
}

/// A state of one entry has no plane, so its slope is drawn against it.
void onLine(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const std::array entry{stateEntry(sketch, 0)};
    const Axis& axis = entry[0].axis;
    const double perTime = axis.scale / sketch.encoding().time.scaleOf(0);
    const FieldSlice slice = sliceThrough(sketch, probeState(sketch, analysis.launched(sketch.stage.probe)));
    const auto curveOver = [&](const Grid<float>& states) {
        const Grid<float> slopes = analysis.field().slopes(states, slice.depth, slice.control);
        Polyline curve;
        for (int i = 0; i < states.rows(); ++i)
            curve.push_back({axis.of(states.row(i)), perTime * slopes(i, 0)});
        return curve;
    };
    Bounds visited;
    visited.add({curveOver(analysis.visitedStates(false))});
    const Box range = visited.box();
    visited.add({range.low[0], 0});
    sketch.frame(visited, entry[0].name, entry[0].name + u'′');

    const Box& window = sketch.panel.window;
    const Polyline curve = curveOver(sketch.cover({{axis, axis}, {}}, std::array{0.0F}, 2400).points);
    Polyline backed;
    std::ranges::copy_if(curve, std::back_inserter(backed),
                         [&](Point at) { return at[0] >= range.low[0] && at[0] <= range.high[0]; });
    sketch.add(Lines{Sketch::tr("rest"), sketch.theme.rule(), {{{window.low[0], 0}, {window.high[0], 0}}}});
    if (const TrueField truth = trueFieldOver(sketch, entry)) {
        Lines line{Sketch::tr("true field"), sketch.theme.good(), {curve}, 2, true};
        for (Point& point : line.paths[0])
            point[1] = truth(point)[0];
        sketch.addLegend({line.name, line.colour, LegendEntry::Kind::Dashes});
        sketch.add(std::move(line));
    }
    sketch.add(Lines{Sketch::tr("far from the data"), faded(sketch.theme.classColour(0), 0.3), {curve}, 2});
    sketch.add(Lines{Sketch::tr("learned field"), sketch.theme.classColour(0), {backed}, 2.5});
    sketch.addLegend({Sketch::tr("learned field"), sketch.theme.classColour(0), LegendEntry::Kind::Line});
    addFixedPoints(sketch, slice, [&](std::span<const float> state) { return Point{axis.of(state), 0}; });
    sketch.figure.caption =
        Sketch::tr("The state is a line: it rises where the curve is above zero, and falls where it is below.") +
        sliceNote(sketch, 1);
}

} // namespace

void portrait(const Sketch& sketch) {
    sketch.analysis.settings().stateSize() == 1 ? onLine(sketch) : inPlane(sketch);
}

} // namespace odescope::views
