#include "core/analysis/contours.h"
#include "core/model/curve.h"
#include "core/train/losses.h"
#include "ui/figures/views/views.h"

#include <cmath>

namespace odescope::views {
namespace {

constexpr int latticePoints = 2000;

/// A drawing keeps its whole sheet in view, or the first stroke would fill the panel.
bool isOnSheet(const Sketch& sketch) {
    const DataSettings& data = sketch.survey.model().experiment.data;
    return sketch.survey.settings().inputs <= 2 && data.file.empty() && data.generator == Generator::None &&
           !data.standardizes();
}

Lattice inputLattice(const Sketch& sketch, const Plane& plane) {
    const int points = sketch.survey.affordable(static_cast<int>(latticePoints * sketch.stage.detail));
    return sketch.cover(plane, sketch.probe().samples.inputs.row(0), points);
}

template <class Height>
Polyline curveOver(const Lattice& lattice, const Plane& plane, const Height& heightAt) {
    Polyline line;
    for (int i = 0; i < lattice.columns; ++i)
        line.push_back({plane.axes[0].of(lattice.points.row(i)), heightAt(i)});
    return line;
}

/// Held-out rows become rings, and mistakes get a cross. Rows that are `surelyRight` are not solved.
void addData(const Sketch& sketch, Dots dots, const std::function<bool(int row)>& surelyRight = {}) {
    if (!sketch.options.shows(Layer::Points))
        return;
    const Samples& shown = sketch.survey.shown();
    std::vector<int> doubtful;
    Dots errors{.name = Sketch::tr("errors"), .radius = dots.radius * 0.8};
    for (int row = 0; row < shown.size(); ++row) {
        if (sketch.survey.heldOut()[row])
            dots.dots[row].marker = Marker::Ring;
        if (sketch.survey.task() == Task::Classification && !(surelyRight && surelyRight(row)))
            doubtful.push_back(row);
    }
    if (!doubtful.empty()) {
        const Grid<float>& logits = sketch.survey.solve(shown, {.rows = doubtful}).outputs;
        for (int i = 0; i < count(doubtful); ++i)
            if (mostLikely(logits.row(i)) != shown.labels[doubtful[i]])
                errors.dots.push_back({dots.dots[doubtful[i]].at, sketch.theme.ink().rgb(), Marker::Cross});
    }
    // Before training half the points are wrong, and crosses on all of them would hide the data.
    const bool fewErrors = 4 * count(errors.dots) <= shown.size();
    sketch.add(std::move(dots));
    if (fewErrors)
        sketch.add(std::move(errors));
    if (sketch.survey.task() != Task::Regression)
        sketch.addColourLegend();
    if (sketch.survey.model().experiment.data.testFraction > 0)
        sketch.addLegend({Sketch::tr("held out"), sketch.theme.muted(), LegendEntry::Kind::Dot, Marker::Ring});
    if (sketch.survey.task() == Task::Classification && fewErrors)
        sketch.addLegend({Sketch::tr("error"), sketch.theme.ink(), LegendEntry::Kind::Dot, Marker::Cross});
}

/// A density of all classes together has none of their colours.
QColor hueOf(const Sketch& sketch, int label, int classes) {
    return classes > 1 ? sketch.theme.classColour(label) : sketch.theme.runColour(0);
}

/// Tints each point by its strongest class. `scores` has a row for each point of the lattice; they are refined before
/// `strengthOf` sees them, so that a coarse lattice still gives a crisp edge.
template <class Strength>
HeatMap classMap(const Sketch& sketch, const QString& name, const Lattice& lattice, const Grid<float>& scores,
                 double deepest, const Strength& strengthOf) {
    const int refine = std::clamp(static_cast<int>(std::sqrt(3e4 / (scores.rows() * scores.columns()))) + 1, 1, 4);
    HeatMap map{name, lattice.box, {(lattice.rows() - 1) * refine + 1, (lattice.columns - 1) * refine + 1}};
    map.image = QImage(map.values.columns(), map.values.rows(), QImage::Format_RGB32);
    std::vector<Grid<float>> layers;
    std::vector<ColourMap> tints;
    for (int c = 0; c < scores.columns(); ++c) {
        layers.push_back(lattice.shaped([&](int i) { return scores(i, c); }));
        tints.push_back(
            {{sketch.theme.paper(), mixed(sketch.theme.paper(), hueOf(sketch, c, scores.columns()), deepest)}});
    }
    std::vector<float> here(scores.columns());
    for (int row = 0; row < map.values.rows(); ++row) {
        auto* const pixels = reinterpret_cast<QRgb*>(map.image.scanLine(map.values.rows() - 1 - row));
        for (int column = 0; column < map.values.columns(); ++column) {
            for (int c = 0; c < scores.columns(); ++c)
                here[c] = static_cast<float>(
                    sampleAt(layers[c], column / (map.values.columns() - 1.0), row / (map.values.rows() - 1.0)));
            const int best = mostLikely(here);
            const auto [value, strength] = strengthOf(here, best);
            map.values(row, column) = static_cast<float>(value);
            pixels[column] = tints[best].at(std::isnan(strength) ? 0 : strength);
        }
    }
    return map;
}

/// Returns a test for the rows that a draft need not solve: those whose cell of the map is their class at all corners.
std::function<bool(int)> decisionMap(const Sketch& sketch, const Plane& plane) {
    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float>& logits = sketch.solve(lattice, 0).outputs;
    const double chance = 1.0 / logits.columns();
    if (sketch.options.shows(Layer::Map))
        sketch.add(classMap(
            sketch, Sketch::tr("probability"), lattice, logits, 0.3, [&](std::span<const float> here, int best) {
                const double probability = probabilityOf(here, best);
                return std::pair(probability, std::sqrt(std::max(0.0, probability - chance) / (1 - chance)));
            }));
    if (sketch.options.shows(Layer::Boundary))
        sketch.add(Lines{Sketch::tr("boundary"), faded(sketch.theme.ink(), 0.55),
                         classBoundaries(logits, lattice.columns, lattice.box)});
    if (sketch.stage.detail > 1 || sketch.survey.settings().inputs > 2)
        return {};
    return [&sketch, &plane, box = lattice.box,
            winners = lattice.shaped([&](int i) { return mostLikely(logits.row(i)); })](int row) {
        const Point at = plane.of(sketch.survey.shown().inputs.row(row));
        const double x = (at[0] - box.low[0]) / box.size(0) * (winners.columns() - 1);
        const double y = (at[1] - box.low[1]) / box.size(1) * (winners.rows() - 1);
        if (!(x >= 0 && y >= 0 && x < winners.columns() - 1 && y < winners.rows() - 1))
            return false;
        return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int corner) {
            return winners(static_cast<int>(y) + corner / 2, static_cast<int>(x) + corner % 2) ==
                   static_cast<float>(sketch.survey.shown().labels[row]);
        });
    };
}

/// The density of each class on the lattice, or of all together if the model does not tell them apart.
Grid<float> densities(const Sketch& sketch, const Lattice& lattice) {
    Grid<float> values(lattice.points.rows(), sketch.conditional() ? sketch.survey.settings().outputs : 1);
    for (int label = 0; label < values.columns(); ++label) {
        const Grid<float>& logs = sketch.solve(lattice, label).outputs;
        for (int i = 0; i < values.rows(); ++i)
            values(i, label) = logs(i, 0);
    }
    return values;
}

void densityMap(const Sketch& sketch, const Plane& plane) {
    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float> logs = densities(sketch, lattice);
    double peak = 0;
    for (const float value : logs.values())
        peak = std::fmax(peak, std::exp(value));
    if (sketch.options.shows(Layer::Map)) {
        const QColor hue = logs.columns() > 1 ? sketch.theme.muted() : hueOf(sketch, 0, 1);
        const HeatMap map =
            classMap(sketch, Sketch::tr("density"), lattice, logs, 0.75, [&](std::span<const float> here, int best) {
                return std::pair<double, double>(std::exp(here[best]), std::exp(here[best]) / peak);
            });
        sketch.add(map);
        // Each panel is scaled to its own peak, so only a single one can have a bar.
        if (sketch.figure.panels.size() == 1)
            sketch.figure.colourBar = {
                map.name, {{sketch.theme.paper(), mixed(sketch.theme.paper(), hue, 0.75)}}, 0, peak};
    }
    if (sketch.options.shows(Layer::Samples)) {
        const Samples drawn = sketch.survey.drawSamples(sketch.survey.affordable(400));
        Dots dots{.name = Sketch::tr("samples"), .radius = 1.2};
        for (int row = 0; row < drawn.size(); ++row)
            dots.dots.push_back({plane.of(drawn.inputs.row(row)), sketch.theme.ink().rgb()});
        sketch.add(std::move(dots));
        sketch.addLegend({Sketch::tr("samples"), sketch.theme.ink()});
    }
}

void inPlane(const Sketch& sketch, const Plane& plane) {
    Dots dots = frameInputs(sketch, plane);
    const Task task = sketch.survey.task();
    std::function<bool(int)> surelyRight;
    if (task == Task::Classification) {
        surelyRight = decisionMap(sketch, plane);
        sketch.figure.caption = Sketch::tr("The data over the predicted class; a deeper tint is a surer prediction.");
    } else if (task == Task::Density) {
        densityMap(sketch, plane);
        dots.radius = std::min(dots.radius, dots.dots.size() > 600 ? 1.1 : 2.0);
        sketch.figure.caption =
            Sketch::tr("The data over the learned density, with samples made by solving backwards.");
    } else {
        const Lattice lattice = inputLattice(sketch, plane);
        const Grid<float>& outputs = sketch.solve(lattice, 0).outputs;
        sketch.figure.colourBar = sketch.targetBar();
        if (sketch.options.shows(Layer::Map))
            sketch.addMap(lattice.box,
                          lattice.shaped([&](int i) { return sketch.encoding().targets.decode(0, outputs(i, 0)); }),
                          sketch.targetBar());
        sketch.figure.caption = Sketch::tr("Targets over predictions; a point that stands out is an error.");
    }
    if (sketch.survey.settings().inputs > 2)
        sketch.figure.caption += Sketch::tr(" The map is the slice through the probe; the points are projected.");
    addData(sketch, std::move(dots), surelyRight);
    sketch.addProbeHandle(plane, plane.of(sketch.probe().samples.inputs.row(0)));
}

void onLine(const Sketch& sketch, const Plane& plane) {
    Survey& survey = sketch.survey;
    const Samples& shown = survey.shown();
    const Scaling& scaling = sketch.encoding().targets;
    const Task task = survey.task();
    const auto xOf = [&](int row) { return plane.axes[0].of(shown.inputs.row(row)); };
    double top = task == Task::Classification ? 1 : 0.2;
    if (task == Task::Density) {
        const Grid<float> atData = densities(sketch, {{}, 1, shown.inputs});
        for (const float logDensity : atData.values())
            top = std::fmax(top, 1.15 * std::exp(logDensity));
    }
    // Rows without a height of their own are scattered in a band under the curves.
    Dots dots = sketch.dotsOf(shown, [&](int row) {
        return Point{xOf(row), task == Task::Regression ? scaling.decode(0, shown.targets(row, 0))
                                                        : -top * (0.04 + 0.12 * std::fmod(row * 0.618034, 1))};
    });
    Bounds bounds;
    if (isOnSheet(sketch))
        bounds.add({{{-1, task == Task::Regression ? -1.0 : 0.0}, {1, 1}}});
    for (Dots::Dot& dot : dots.dots) {
        bounds.add(dot.at);
        if (task == Task::Regression)
            dot.colour = sketch.theme.classColour(0).rgb();
        else
            bounds.add({dot.at[0], top});
    }
    sketch.frame(bounds, plane.names[0],
                 task == Task::Regression ? text(sketch.encoding().names.targets[0])
                 : task == Task::Density  ? Sketch::tr("density")
                                          : Sketch::tr("probability"));

    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float> outputs = task == Task::Density ? densities(sketch, lattice) : sketch.solve(lattice, 0).outputs;
    const auto height = [&](std::span<const float> values, int c) -> double {
        return task == Task::Regression ? scaling.decode(0, values[0])
               : task == Task::Density  ? std::exp(values[c])
                                        : probabilityOf(values, c);
    };
    addData(sketch, std::move(dots));
    for (int c = 0; c < (task == Task::Regression ? 1 : outputs.columns()); ++c) {
        const QColor colour = task == Task::Regression ? sketch.theme.classColour(1)
                              : outputs.columns() > 1  ? sketch.theme.classColour(c)
                                                       : sketch.theme.ink();
        sketch.add(Lines{Sketch::tr("model"),
                         colour,
                         {curveOver(lattice, plane, [&](int i) { return height(outputs.row(i), c); })},
                         2.5});
        if (task == Task::Regression)
            sketch.addLegend({Sketch::tr("model"), colour, LegendEntry::Kind::Line});
    }
    sketch.figure.caption = task == Task::Regression ? Sketch::tr("The data and the fitted curve.")
                            : task == Task::Density
                                ? Sketch::tr("The learned density, with the data scattered below it.")
                                : Sketch::tr("The probability of each class, with the data scattered below.");
    const std::span<const float> answer = sketch.probe().outcome.outputs.row(0);
    sketch.addProbeHandle(plane,
                          {plane.axes[0].of(sketch.probe().samples.inputs.row(0)), height(answer, mostLikely(answer))});
}

void tracking(const Sketch& sketch, const Plane& plane) {
    Survey& survey = sketch.survey;
    const Paths& paths = survey.paths();
    const Polyline curve = targetCurve(survey.model().experiment);
    const bool planar = survey.settings().inputs == 2;
    Dots starts = sketch.dotsOf(survey.shown(), [&](int row) { return plane.of(survey.shown().inputs.row(row)); });
    Bounds bounds;
    bounds.add({curve, {{-1.3, -1.3}, {1.3, 1.3}}});
    for (const Dots::Dot& dot : planar ? starts.dots : std::vector<Dots::Dot>{})
        bounds.add(dot.at);
    sketch.frame(bounds, QStringLiteral("ŷ₁"), QStringLiteral("ŷ₂"), true);

    Lines within{Sketch::tr("within the span"), faded(sketch.theme.classColour(0), 0.6)};
    Lines beyond{Sketch::tr("beyond it"), faded(sketch.theme.classColour(1), 0.5)};
    for (const int row : sketch.spreadRows(paths.samples, sketch.options.shows(Layer::Paths) ? 16 : 0)) {
        Grid<float> states;
        for (int frame = 0; frame < count(paths.depths); ++frame)
            states.append(paths.state(row, frame));
        const Grid<float> outputs = survey.field().readout(states);
        within.paths.emplace_back();
        beyond.paths.emplace_back();
        for (int frame = 0; frame < outputs.rows(); ++frame) {
            const Point at{outputs(frame, 0), outputs(frame, outputs.columns() - 1 > 0 ? 1 : 0)};
            if (paths.depths[frame] <= paths.outcome.stops[row] * (1 + 1e-9))
                beyond.paths.back() = {within.paths.back().emplace_back(at)};
            else
                beyond.paths.back().push_back(at);
        }
    }
    const Lines target{Sketch::tr("target"), sketch.theme.ink(), {curve}, 2, true};
    for (const Lines& lines : {beyond, within, target}) {
        sketch.addLegend(
            {lines.name, faded(lines.colour, 1), lines.dashed ? LegendEntry::Kind::Dashes : LegendEntry::Kind::Line});
        sketch.add(lines);
    }
    sketch.figure.caption =
        Sketch::tr("The outputs follow the curve over the trained span, and are shown for two spans more.");
    if (planar) {
        addData(sketch, std::move(starts));
        sketch.addProbeHandle(plane, plane.of(sketch.probe().samples.inputs.row(0)));
    }
}

} // namespace

Polyline targetCurve(const Experiment& experiment) {
    const double span = experiment.model.depth.span;
    const int second = std::min(1, experiment.model.outputs - 1);
    Polyline line;
    for (int i = 0; i <= 160; ++i)
        line.push_back({curveAt(experiment.data.curve, span, span * i / 160, 0).value,
                        curveAt(experiment.data.curve, span, span * i / 160, second).value});
    return line;
}

Dots frameInputs(const Sketch& sketch, const Plane& plane) {
    const Samples& shown = sketch.survey.shown();
    Dots dots = sketch.dotsOf(shown, [&](int row) { return plane.of(shown.inputs.row(row)); });
    Bounds bounds;
    for (const Dots::Dot& dot : dots.dots)
        bounds.add(dot.at);
    if (isOnSheet(sketch))
        bounds.add({{{-2.3, -2.3}, {2.3, 2.3}}});
    sketch.frame(bounds, plane.names[0], plane.names[1], plane.isotropic());
    return dots;
}

void input(const Sketch& sketch) {
    if (sketch.ofImages()) {
        predictions(sketch);
        return;
    }
    const Plane plane = sketch.inputPlane();
    if (sketch.survey.task() == Task::Tracking)
        tracking(sketch, plane);
    else if (sketch.survey.settings().inputs == 1)
        onLine(sketch, plane);
    else
        inPlane(sketch, plane);
    if (sketch.survey.dataset().size() == 0)
        sketch.panel.notice = sketch.survey.settings().inputs <= 2
                                  ? Sketch::tr("No data yet: draw some here, or choose a dataset.")
                                  : Sketch::tr("No data: open a table with this model's columns.");
    else if (sketch.survey.shown().size() < sketch.survey.dataset().size())
        sketch.figure.caption += Sketch::tr(" %1 of %2 rows are shown.")
                                     .arg(sketch.survey.shown().size())
                                     .arg(sketch.survey.dataset().size());
}

} // namespace odescope::views
