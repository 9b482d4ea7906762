#include "core/train/losses.h"
#include "ui/figures/views/input.h"

#include <cmath>

namespace odescope::views {
namespace {

template <class Height>
Polyline curveOver(const Lattice& lattice, const Plane& plane, const Height& heightAt) {
    Polyline line;
    for (int i = 0; i < lattice.columns; ++i)
        line.push_back({plane.axes[0].of(lattice.points.row(i)), heightAt(i)});
    return line;
}

} // namespace

void inputLine(const Sketch& sketch, const Plane& plane) {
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

} // namespace odescope::views
