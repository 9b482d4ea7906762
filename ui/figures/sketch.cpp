#include "ui/figures/sketch.h"

#include "core/analysis/importance.h"
#include "core/tasks/logits.h"
#include "ui/figures/views/task_views.h"

#include <cmath>
#include <numeric>

namespace odescope {
namespace {

Box grown(const Box& box, double margin) {
    return {box.at(-margin, -margin), box.at(1 + margin, 1 + margin)};
}

Plane principalPlane(const std::vector<Axis>& axes) {
    return {{axes[0], axes[1]}, {Sketch::tr("PC 1"), Sketch::tr("PC 2")}};
}

} // namespace

void Bounds::add(Point point) {
    if (!(std::abs(point[0]) < 1e200 && std::abs(point[1]) < 1e200))
        return;
    if (!box_)
        box_ = {point, point};
    for (const int axis : {0, 1}) {
        box_->low[axis] = std::min(box_->low[axis], point[axis]);
        box_->high[axis] = std::max(box_->high[axis], point[axis]);
    }
}

void Bounds::add(const std::vector<Polyline>& lines) {
    for (const Polyline& line : lines)
        for (const Point& point : line)
            add(point);
}

Box Bounds::box() const {
    Box box = box_.value_or(Box{{-2.3, -2.3}, {2.3, 2.3}});
    for (const int axis : {0, 1})
        if (const double magnitude = std::abs(box.low[axis]); box.size(axis) <= 1e-12 * magnitude) {
            box.low[axis] -= std::max(1.0, 1e-3 * magnitude);
            box.high[axis] += std::max(1.0, 1e-3 * magnitude);
        }
    return box;
}

Box Framing::frame(const Box& wanted) {
    wanted_.add(wanted.low);
    wanted_.add(wanted.high);
    return shown_.value_or(grown(wanted, 0.06));
}

std::array<int, 2> Framing::keptAxes(const Names& columns, bool atRest, FunctionRef<std::array<int, 2>()> choose) {
    if (columns == columns_ && (!atRest || std::exchange(choseAxes_, true)))
        return axes_;
    if (const std::array<int, 2> before = std::exchange(axes_, choose()); axes_ != before)
        shown_.reset();
    columns_ = columns;
    choseAxes_ = true;
    return axes_;
}

bool Framing::advance(bool atOnce) {
    choseAxes_ = false;
    if (wanted_.empty())
        return false;
    const Box wanted = std::exchange(wanted_, {}).box();
    const Box goal = grown(wanted, 0.06);
    if (!shown_) {
        shown_ = goal;
        return true;
    }
    double distance = 0;
    bool fits = true;
    for (const int axis : {0, 1}) {
        fits &= shown_->low[axis] <= wanted.low[axis] && shown_->high[axis] >= wanted.high[axis] &&
                shown_->size(axis) < 1.2 * goal.size(axis);
        distance = std::max({distance, std::abs(goal.low[axis] - shown_->low[axis]) / goal.size(axis),
                             std::abs(goal.high[axis] - shown_->high[axis]) / goal.size(axis)});
    }
    // It starts to move only when the data no longer fits well, so that the axes do not tremble.
    moving_ = (moving_ || atOnce || !fits) && distance > 0.004;
    const double share = atOnce || distance > 3 ? 1 : 0.3;
    for (int axis = 0; moving_ && axis < 2; ++axis) {
        shown_->low[axis] = std::lerp(shown_->low[axis], goal.low[axis], share);
        shown_->high[axis] = std::lerp(shown_->high[axis], goal.high[axis], share);
    }
    return moving_;
}

void Sketch::frame(const Bounds& bounds, const QString& xName, const QString& yName, bool equalAspect) const {
    panel.xName = xName;
    panel.yName = yName;
    panel.depthExtent = analysis.extent();
    const auto fixed = options.windows.find(panel.group);
    Box window = fixed != options.windows.end() ? fixed->second : framing.frame(bounds.box());
    const double perPixel = std::max(window.size(0) / size[0], window.size(1) / size[1]);
    for (int axis = 0; equalAspect && axis < 2; ++axis) {
        const double slack = (perPixel * size[axis] - window.size(axis)) / 2;
        window.low[axis] -= slack;
        window.high[axis] += slack;
    }
    panel.window = window;
}

void Sketch::framePixels() const {
    panel.showsAxes = false;
    panel.window = {{0, 0}, size};
}

std::array<int, 2> Sketch::chosenAxes(int entries) const {
    const int x = options.axes[0] >= 0 && options.axes[0] < entries ? options.axes[0] : 0;
    const bool usable = options.axes[1] >= 0 && options.axes[1] < entries && options.axes[1] != x;
    return {x, usable ? options.axes[1] : (x + 1) % entries};
}

Plane Sketch::inputPlane() const {
    const int inputs = analysis.settings().inputs;
    if (inputs > 2 && options.axes[0] == ViewOptions::principalAxis) {
        Grid<float> points = analysis.shown().inputs;
        if (points.empty())
            points.assign(0, inputs);
        return principalPlane(principalAxes(points, 2, analysis.progress()));
    }
    Plane plane;
    const bool automatic = inputs > 2 && options.axes[0] == ViewOptions::automaticAxis;
    const std::array<int, 2> chosen = automatic ? framing.keptAxes(analysis.model().encoding.names.inputs, stage.atRest,
                                                                   [&] { return leadingInputs(analysis); })
                                                : chosenAxes(inputs);
    for (const int i : {0, 1}) {
        plane.axes[i] = Axis::along(chosen[i], inputs);
        plane.axes[i].offset = encoding().inputs.decode(chosen[i], 0);
        plane.axes[i].scale = encoding().inputs.scaleOf(chosen[i]);
        plane.names[i] = text(encoding().names.inputs[chosen[i]]);
    }
    return plane;
}

QString Sketch::stateName(int index) {
    QString digits = QString::number(index + 1);
    for (QChar& digit : digits)
        digit = QChar(u'₀' + digit.digitValue());
    return u'z' + digits;
}

Plane Sketch::statePlane() const {
    const int states = analysis.settings().stateSize();
    if (ofImages() || (states > 2 && options.axes[0] < 0))
        return principalPlane(analysis.principalStateAxes());
    const auto [x, y] = chosenAxes(states);
    return {{Axis::along(x, states), Axis::along(y, states)},
            {states == 1 ? QStringLiteral("z") : stateName(x), stateName(y)}};
}

Lattice Sketch::cover(const Plane& plane, std::span<const float> anchor, int points) const {
    // Each point is a whole input or state, which may have thousands of entries.
    constexpr int mostValues = 1 << 24;
    points = std::min(points, mostValues / count(anchor));
    if (anchor.size() == 1) {
        const int columns = std::clamp(points / 8, 32, 2000);
        return {panel.window, columns, lattice(panel.window, columns, 1, plane.axes[0], nullptr, anchor)};
    }
    const double perPixel = std::sqrt(points / (size[0] * size[1]));
    const int columns = std::max(6, static_cast<int>(size[0] * perPixel));
    const int rows = std::max(6, static_cast<int>(size[1] * perPixel));
    return {panel.window, columns, lattice(panel.window, columns, rows, plane.axes[0], &plane.axes[1], anchor)};
}

const Outcome& Sketch::solve(const Lattice& lattice, int label, const SolverSettings* solver) const {
    const int labels = analysis.task().hasBase ? lattice.points.rows() : 0;
    return analysis.solve({lattice.points, {}, std::vector<int>(labels, label)}, {}, solver);
}

void Sketch::addMap(const Box& box, Grid<float> values, const ColourBar& bar, bool smooth) const {
    if (!figure.colourBar)
        figure.colourBar = bar;
    // The composer colours it once all panels are known, so that one bar is true for all of them.
    figure.colourBar->low = std::min(figure.colourBar->low, bar.low);
    figure.colourBar->high = std::max(figure.colourBar->high, bar.high);
    add(HeatMap{bar.name, box, std::move(values), {}, smooth});
}

double Sketch::dotRadius(int dots) const {
    const double room = std::sqrt(size[0] * size[1] / std::max(dots, 150)) / theme.scale;
    return std::clamp(std::round(0.45 * room) / 2, 1.5, 4.0);
}

ColourBar Sketch::targetBar() const {
    Bounds bounds;
    for (int row = 0; row < analysis.shown().targets.rows(); ++row)
        bounds.add({encoding().targets.decode(0, analysis.shown().targets(row, 0)), 0});
    // Thin lines in the map's lightest or darkest colours would be lost against the paper.
    const std::vector<QColor>& stops = Theme::valueMap().stops;
    const ColourMap visible{{stops.begin() + (theme.dark ? 2 : 0), stops.end() - (theme.dark ? 0 : 2)}};
    return {text(encoding().names.targets[0]), visible, bounds.box().low[0], bounds.box().high[0]};
}

std::vector<QRgb> Sketch::coloursOf(const Samples& samples) const {
    std::vector<QRgb> colours(samples.size(), theme.classColour(0).rgb());
    if (analysis.task().predictsNumbers() && !samples.targets.empty()) {
        // In a few steps, so that paths can share pens and dots can share images.
        const ColourBar bar = targetBar();
        for (int row = 0; row < samples.size(); ++row) {
            const double value = encoding().targets.decode(0, samples.targets(row, 0));
            colours[row] = bar.map.at(std::round(31 * (value - bar.low) / (bar.high - bar.low)) / 31);
        }
    } else {
        for (int row = 0; row < count(samples.labels); ++row)
            colours[row] = theme.classColour(samples.labels[row]).rgb();
    }
    return colours;
}

std::vector<int> Sketch::spreadRows(const Samples& samples, int most) const {
    std::vector<int> rows(samples.size());
    std::iota(rows.begin(), rows.end(), 0);
    if (!ofImages())
        std::ranges::stable_sort(rows, {}, [&](int row) { return samples.inputs(row, 0); });
    const int kept = std::min(count(rows), figure.panels.size() > 2 ? most / 2 : most);
    for (int i = 0; i < kept; ++i)
        rows[i] = rows[i * (count(rows) - 1) / std::max(kept - 1, 1)];
    rows.resize(kept);
    return rows;
}

void Sketch::addPaths(const Samples& samples, std::span<const int> rows, double opacity,
                      const std::function<Polyline(int)>& pathOf) const {
    const std::vector<QRgb> colours = coloursOf(samples);
    std::map<QRgb, std::vector<Polyline>> byColour;
    for (const int row : rows)
        byColour[colours[row]].push_back(pathOf(row));
    for (auto& [colour, paths] : byColour)
        add(Lines{tr("paths"), faded(colour, opacity), std::move(paths),
                  analysis.settings().inputs == 1 && !ofImages() ? 1.6 : 1});
}

void Sketch::addProbePath(const std::function<Point(double, std::span<const float>)>& project) const {
    if (!options.shows(Layer::Probe))
        return;
    const Paths& path = probe();
    const auto at = [&](double s) { return path.trace(0, 0, s, project).back(); };
    add(Lines{tr("probe"), theme.ink(), {path.trace(0, 0, path.depths.back(), project)}, 1.6});
    Dots steps{.name = tr("the probe's steps"), .radius = 2};
    for (const StepRecord& step : path.outcome.steps[0])
        if (step.accepted && path.outcome.steps[0].size() < 200)
            steps.dots.push_back({at(step.start), theme.ink().rgb(), Marker::Ring});
    add(steps);
    add(Dots{tr("probe"), {{at(depth()), theme.ink().rgb(), Marker::Probe}}, 6});
}

void Sketch::addProbeHandle(const Plane& plane, Point at) const {
    panel.role = PanelRole::Input;
    const Paths& path = probe();
    const std::span<const float> input = path.samples.inputs.row(0);
    const double reach = 12 * panel.window.size(0) / size[0];
    const double flatness = input.size() == 1 ? 0 : panel.window.size(0) * size[1] / (panel.window.size(1) * size[0]);
    panel.probeAt = [=, start = std::vector(input.begin(), input.end()), label = path.samples.labels[0],
                     shown = analysis.shown(), scaling = encoding().inputs](Point point, bool snaps) {
        std::vector<float> moved = start;
        Probe result{{}, label};
        for (int axis = 0; axis < std::min(2, count(moved)); ++axis)
            plane.axes[axis].place(moved, point[axis]);
        // A row brings its class, and its other inputs, and so picks the slice.
        double nearest = reach;
        for (int row = 0; snaps && row < shown.size(); ++row) {
            const Point other = plane.of(shown.inputs.row(row));
            const double distance = std::hypot(other[0] - point[0], (other[1] - point[1]) * flatness);
            if (distance >= nearest)
                continue;
            nearest = distance;
            moved.assign(shown.inputs.row(row).begin(), shown.inputs.row(row).end());
            result.label = shown.labels.empty() ? 0 : shown.labels[row];
        }
        for (int c = 0; c < count(moved); ++c)
            result.input.push_back(scaling.decode(c, moved[c]));
        return result;
    };
    if (!options.shows(Layer::Probe))
        return;
    panel.probe = at;
    add(Dots{tr("probe"), {{at, theme.ink().rgb(), Marker::Probe}}, 6});

    const std::span<const float> outputs = path.outcome.outputs.row(0);
    QStringList parts;
    if (path.outcome.failure())
        parts << tr("no solution");
    else if (const auto answer = views::viewsOf(analysis.model().experiment).answer)
        parts << answer(*this, outputs);
    parts << tr("NFE %1").arg(path.outcome.nfe[0]);
    if (analysis.settings().adaptiveDepth())
        parts << QStringLiteral("S = %1").arg(brief(path.outcome.stops[0]));
    panel.note = tr("probe: %1").arg(parts.join(QStringLiteral(" · ")));
}

void Sketch::addLegend(const LegendEntry& entry) const {
    if (std::ranges::count(figure.legend, entry.text, &LegendEntry::text) == 0)
        figure.legend.push_back(entry);
}

void Sketch::addColourLegend() const {
    if (analysis.task().predictsNumbers() && analysis.shown().size() > 0) {
        const ColourBar bar = targetBar();
        for (const double value : {bar.low, bar.high})
            addLegend({QStringLiteral("%1 = %2").arg(bar.name, brief(value)), bar.colourOf(value)});
    }
    const int classes = count(encoding().names.classes);
    for (int label = 0; classes > 1 && label < std::min(classes, 10); ++label)
        addLegend({className(label), theme.classColour(label)});
}

} // namespace odescope
