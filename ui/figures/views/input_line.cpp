#include "core/tasks/logits.h"
#include "ui/figures/views/input.h"

#include <cmath>

namespace odescope::views {
namespace {

template <class HeightAt>
Polyline curveOver(const Lattice& lattice, const Plane& plane, const HeightAt& heightAt) {
    Polyline line;
    for (int i = 0; i < lattice.columns; ++i)
        line.push_back({plane.axes[0].of(lattice.points.row(i)), heightAt(i)});
    return line;
}

/// How high the curve of an output is, given all outputs at one place.
using Height = std::function<double(std::span<const float> outputs, int output)>;

void addProbeOnCurve(const Sketch& sketch, const Plane& plane, const Height& height) {
    const std::span<const float> answer = sketch.probe().outcome.outputs.row(0);
    sketch.addProbeHandle(plane,
                          {plane.axes[0].of(sketch.probe().samples.inputs.row(0)), height(answer, mostLikely(answer))});
}

/// A curve for each class, reaching up to about `top`. The rows have no height, and are scattered in a band below.
void curvesOverBand(const Sketch& sketch, const Plane& plane, const QString& name, double top,
                    const std::function<Grid<float>(const Lattice&)>& solve, const Height& height) {
    sketch.panel.ticksFromZero = true;
    const Samples& shown = sketch.analysis.shown();
    Dots dots = sketch.dotsOf(shown, [&](int row) {
        return Point{plane.axes[0].of(shown.inputs.row(row)), -top * (0.04 + 0.12 * std::fmod(row * 0.618034, 1))};
    });
    Bounds bounds = boundsOfData(sketch, dots);
    if (isOnSheet(sketch))
        bounds.add({{{-1, 0}, {1, 1}}});
    if (!bounds.empty())
        bounds.add({bounds.box().low[0], top});
    sketch.frame(bounds, plane.names[0], name);

    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float> outputs = solve(lattice);
    addData(sketch, std::move(dots));
    for (int c = 0; c < outputs.columns(); ++c)
        sketch.add(Lines{Sketch::tr("model"),
                         outputs.columns() > 1 ? sketch.theme.classColour(c) : sketch.theme.ink(),
                         {curveOver(lattice, plane, [&](int i) { return height(outputs.row(i), c); })},
                         2.5});
    addProbeOnCurve(sketch, plane, height);
}

} // namespace

void classLine(const Sketch& sketch, const Plane& plane) {
    curvesOverBand(
        sketch, plane, Sketch::tr("probability"), 1,
        [&](const Lattice& lattice) { return sketch.solve(lattice, 0).outputs; }, probabilityOf);
    sketch.figure.caption = Sketch::tr("The probability of each class, with the data scattered below.");
}

void densityLine(const Sketch& sketch, const Plane& plane) {
    double top = 0.2;
    const Grid<float> atData = densities(sketch, {{}, 1, sketch.analysis.shown().inputs});
    for (const float logDensity : atData.values())
        top = std::fmax(top, 1.15 * std::exp(logDensity));
    curvesOverBand(
        sketch, plane, Sketch::tr("density"), top, [&](const Lattice& lattice) { return densities(sketch, lattice); },
        [](std::span<const float> logs, int label) { return std::exp(logs[label]); });
    sketch.figure.caption = Sketch::tr("The learned density, with the data scattered below it.");
}

void valueLine(const Sketch& sketch, const Plane& plane) {
    const Samples& shown = sketch.analysis.shown();
    const auto height = [&](std::span<const float> values, int /*output*/) {
        return sketch.encoding().targets.decode(0, values[0]);
    };
    Dots dots = sketch.dotsOf(shown, [&](int row) {
        return Point{plane.axes[0].of(shown.inputs.row(row)), height(shown.targets.row(row), 0)};
    });
    Bounds bounds = boundsOfData(sketch, dots);
    if (isOnSheet(sketch))
        bounds.add({{{-1, -1}, {1, 1}}});
    for (Dots::Dot& dot : dots.dots)
        dot.colour = sketch.theme.classColour(0).rgb();
    sketch.frame(bounds, plane.names[0], text(sketch.encoding().names.targets[0]));

    const Lattice lattice = inputLattice(sketch, plane);
    const Grid<float> outputs = sketch.solve(lattice, 0).outputs;
    addData(sketch, std::move(dots));
    const Lines fitted{Sketch::tr("model"),
                       sketch.theme.classColour(1),
                       {curveOver(lattice, plane, [&](int i) { return height(outputs.row(i), 0); })},
                       2.5};
    sketch.add(fitted);
    sketch.addLegend({fitted.name, fitted.colour, LegendEntry::Kind::Line});
    sketch.figure.caption = Sketch::tr("The data and the fitted curve.");
    addProbeOnCurve(sketch, plane, height);
}

} // namespace odescope::views
