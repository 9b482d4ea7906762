#include "ui/figures/views/views.h"

namespace odescope::views {

void steps(const Sketch& sketch) {
    const Outcome& outcome = sketch.probe().outcome;
    Patches accepted{Sketch::tr("accepted"), faded(sketch.theme.accent(), 0.3)};
    Lines outlines{accepted.name, sketch.theme.accent(), {}, 1.4};
    Lines rejected{Sketch::tr("rejected"), sketch.theme.alert(), {}, 1.4, true};
    Bounds bounds;
    bounds.add({{{0, 0}, {sketch.analysis.extent(), 0}}});
    for (const StepRecord& step : outcome.steps[0]) {
        const double length = step.end - step.start;
        const Polyline bar{{step.start, 0}, {step.start, length}, {step.end, length}, {step.end, 0}};
        (step.accepted ? outlines : rejected).paths.push_back(bar);
        bounds.add({step.end, 1.15 * length});
    }
    accepted.outlines = outlines.paths;
    sketch.frame(bounds, Sketch::tr("depth s"), Sketch::tr("step size"));
    sketch.panel.cursor = Cursor::Depth;
    sketch.panel.note = Sketch::tr("%1 accepted · %2 rejected · NFE %3")
                            .arg(outlines.paths.size())
                            .arg(rejected.paths.size())
                            .arg(outcome.nfe[0]);
    sketch.addLegend({outlines.name, outlines.colour, LegendEntry::Kind::Line});
    sketch.addLegend({rejected.name, rejected.colour, LegendEntry::Kind::Dashes});
    sketch.add(std::move(accepted));
    sketch.add(std::move(outlines));
    sketch.add(std::move(rejected));
    sketch.figure.caption = outcome.failure()
                                ? text(Message("The probe's solve failed.").then(describe(*outcome.failure())))
                                : Sketch::tr("The solver's steps for the probe alone. Drag the probe to change them.");
}

} // namespace odescope::views
