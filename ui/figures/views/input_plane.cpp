#include "core/analysis/contours.h"
#include "core/tasks/logits.h"
#include "ui/figures/views/input.h"

#include <cmath>

namespace odescope::views {
namespace {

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
    if (sketch.stage.detail > 1 || sketch.analysis.settings().inputs > 2)
        return {};
    return [&sketch, &plane, box = lattice.box,
            winners = lattice.shaped([&](int i) { return mostLikely(logits.row(i)); })](int row) {
        const Point at = plane.of(sketch.analysis.shown().inputs.row(row));
        const double x = (at[0] - box.low[0]) / box.size(0) * (winners.columns() - 1);
        const double y = (at[1] - box.low[1]) / box.size(1) * (winners.rows() - 1);
        if (!(x >= 0 && y >= 0 && x < winners.columns() - 1 && y < winners.rows() - 1))
            return false;
        return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int corner) {
            return winners(static_cast<int>(y) + corner / 2, static_cast<int>(x) + corner % 2) ==
                   static_cast<float>(sketch.analysis.shown().labels[row]);
        });
    };
}

void densityMap(const Sketch& sketch, const Plane& plane) {
    if (sketch.options.shows(Layer::Map)) {
        const ColourBar bar = addDensity(sketch, inputLattice(sketch, plane), 0);
        // Each panel is scaled to its own peak, so only a single one can have a bar.
        if (sketch.figure.panels.size() == 1)
            sketch.figure.colourBar = bar;
    }
    if (sketch.options.shows(Layer::Samples)) {
        const Samples drawn = sketch.analysis.drawSamples(sketch.analysis.affordable(400));
        Dots dots{.name = Sketch::tr("samples"), .radius = 1.2};
        for (int row = 0; row < drawn.size(); ++row)
            dots.dots.push_back({plane.of(drawn.inputs.row(row)), sketch.theme.ink().rgb()});
        sketch.add(std::move(dots));
        sketch.addLegend({Sketch::tr("samples"), sketch.theme.ink()});
    }
}

void finish(const Sketch& sketch, const Plane& plane, Dots dots, const QString& caption,
            const std::function<bool(int)>& surelyRight = {}) {
    sketch.figure.caption = caption;
    if (sketch.analysis.settings().inputs > 2)
        sketch.figure.caption += Sketch::tr(" The map is the slice through the probe; the points are projected.");
    addData(sketch, std::move(dots), surelyRight);
    sketch.addProbeHandle(plane, plane.of(sketch.probe().samples.inputs.row(0)));
}

} // namespace

ColourBar addDensity(const Sketch& sketch, const Lattice& lattice, double depth) {
    constexpr double deepest = 0.75;
    const Grid<float> logs = densities(sketch, lattice, depth);
    double peak = 0;
    for (const float value : logs.values())
        peak = std::fmax(peak, std::exp(value));
    const QString name = Sketch::tr("density");
    sketch.add(classMap(sketch, name, lattice, logs, deepest, [&](std::span<const float> here, int best) {
        return std::pair<double, double>(std::exp(here[best]), std::exp(here[best]) / peak);
    }));
    const QColor hue = logs.columns() > 1 ? sketch.theme.muted() : hueOf(sketch, 0, 1);
    return {name, {{sketch.theme.paper(), mixed(sketch.theme.paper(), hue, deepest)}}, 0, peak};
}

void classPlane(const Sketch& sketch, const Plane& plane) {
    Dots dots = frameInputs(sketch, plane);
    const std::function<bool(int)> surelyRight = decisionMap(sketch, plane);
    finish(sketch, plane, std::move(dots),
           Sketch::tr("The data over the predicted class; a deeper tint is a surer prediction."), surelyRight);
}

void valuePlane(const Sketch& sketch, const Plane& plane) {
    Dots dots = frameInputs(sketch, plane);
    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float>& outputs = sketch.solve(lattice, 0).outputs;
    sketch.figure.colourBar = sketch.targetBar();
    if (sketch.options.shows(Layer::Map))
        sketch.addMap(lattice.box,
                      lattice.shaped([&](int i) { return sketch.encoding().targets.decode(0, outputs(i, 0)); }),
                      sketch.targetBar());
    finish(sketch, plane, std::move(dots),
           Sketch::tr("Targets over predictions; a point that stands out is an error."));
}

void densityPlane(const Sketch& sketch, const Plane& plane) {
    Dots dots = frameInputs(sketch, plane);
    densityMap(sketch, plane);
    // Over the map the rows are specks, so that the density shows through.
    const bool crowded = dots.dots.size() > 300 && sketch.options.shows(Layer::Map);
    dots.radius = std::min(dots.radius, crowded ? 0.6 : 2.0);
    finish(sketch, plane, std::move(dots),
           Sketch::tr("The data over the learned density, with samples made by solving backwards."));
}

} // namespace odescope::views
