#include "core/data/curve.h"
#include "ui/figures/views/input.h"

namespace odescope::views {

void trackedOutputs(const Sketch& sketch, const Plane& plane) {
    ModelAnalysis& analysis = sketch.analysis;
    const Paths& paths = analysis.paths();
    const Polyline curve = targetCurve(analysis.model().experiment);
    const bool planar = analysis.settings().inputs == 2;
    Dots starts = sketch.dotsOf(analysis.shown(), [&](int row) { return plane.of(analysis.shown().inputs.row(row)); });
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
        const Grid<float> outputs = analysis.field().readout(states);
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

Polyline targetCurve(const Experiment& experiment) {
    const double span = experiment.model.depth.span;
    const int second = std::min(1, experiment.model.outputs - 1);
    Polyline line;
    // The circle closes after one unit of depth.
    const double reach = experiment.data.curve.empty() ? std::min(span, 1.0) : span;
    const int points = std::clamp(8 * count(experiment.data.curve), 160, 20'000);
    for (int i = 0; i <= points; ++i)
        line.push_back({curveAt(experiment.data.curve, span, reach * i / points, 0).value,
                        curveAt(experiment.data.curve, span, reach * i / points, second).value});
    return line;
}

} // namespace odescope::views
