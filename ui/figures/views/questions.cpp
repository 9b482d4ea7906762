#include "core/analysis/diagnostics.h"
#include "ui/figures/views/task_views.h"
#include "ui/figures/views/views.h"

namespace odescope::views {

void check(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const FlowCheck result = checkFlow(analysis);
    sketch.figure.caption = Sketch::tr("Each prediction as trained, and solved again at a tolerance of %1.")
                                .arg(QString::number(result.tolerance, 'e', 0).remove(u'0'));
    if (result.exact.empty()) {
        sketch.panel.notice = Sketch::tr("There is no data to solve.");
        return;
    }
    const bool ofSeries = analysis.task().runsInTime;
    const Scaling& scaling = ofSeries ? sketch.encoding().inputs : sketch.encoding().targets;
    const std::vector<QRgb> colours = sketch.coloursOf(ofSeries ? analysis.shown() : analysis.paths().samples);
    Dots dots{.name = Sketch::tr("data"), .radius = sketch.dotRadius(count(result.exact))};
    for (int row = 0; row < count(result.exact); ++row)
        dots.dots.push_back(
            {{scaling.decode(0, result.asTrained[row]), scaling.decode(0, result.exact[row])}, colours[row]});
    Bounds bounds;
    for (const Dots::Dot& dot : dots.dots)
        bounds.add({{{dot.at[0], dot.at[0]}, {dot.at[1], dot.at[1]}}});
    if (analysis.task().predictsClass())
        bounds.add({{{0, 0}, {1, 1}}});
    const QString what = viewsOf(analysis.model().experiment).headline;
    sketch.frame(bounds, Sketch::tr("%1, as trained").arg(what), Sketch::tr("%1, exact").arg(what));
    const Box& window = sketch.panel.window;
    sketch.add(Lines{Sketch::tr("no change"),
                     sketch.theme.muted(),
                     {{{window.low[0], window.low[0]}, {window.high[0], window.high[0]}}},
                     1,
                     true});
    sketch.add(dots);
    sketch.addColourLegend();
    sketch.addLegend({Sketch::tr("no change"), sketch.theme.muted(), LegendEntry::Kind::Dashes});

    QStringList lines{result.dependsOnSolver ? Sketch::tr("No: this fit depends on the solver's errors.")
                                             : Sketch::tr("Yes: this is a real flow."),
                      Sketch::tr("loss %1 → %2").arg(brief(result.loss), brief(result.exactLoss)),
                      Sketch::tr("largest move %1").arg(brief(result.largestMove * scaling.scaleOf(0)))};
    if (analysis.task().predictsClass())
        lines << Sketch::tr("%1 of labels change").arg(percent(result.changedLabels));
    if (!ofSeries)
        lines << Sketch::tr("solving back misses by %1").arg(brief(result.roundTrip));
    sketch.panel.note = lines.join(u'\n');
}

void readout(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    sketch.figure.caption = Sketch::tr("A linear readout fitted afresh at each depth, and scored on other rows.");
    if (!viewsOf(analysis.model().experiment).has(ViewKind::Readout)) {
        sketch.panel.notice = Sketch::tr("This task has no labels or targets to read out.");
        return;
    }
    const Polyline scores = readoutByDepth(analysis);
    const bool classes = analysis.task().predictsClass();
    if (scores.empty()) {
        sketch.panel.notice = Sketch::tr("There are too few rows to fit a readout.");
        return;
    }
    Bounds bounds;
    bounds.add({{{0, 0}, {analysis.extent(), 1}}});
    sketch.frame(bounds, Sketch::tr("depth s"),
                 classes ? Sketch::tr("balanced accuracy") : Sketch::tr("variance explained"));
    sketch.panel.cursor = Cursor::Depth;
    const QColor colour = sketch.theme.accent();
    sketch.add(Lines{sketch.panel.yName, colour, {scores}, 2.5});
    Dots dots{.name = sketch.panel.yName, .radius = 4};
    for (const Point& score : scores)
        dots.dots.push_back({score, colour.rgb()});
    sketch.add(std::move(dots));

    const double first = scores.front()[1];
    const double last = scores.back()[1];
    const bool learnsReadout = analysis.settings().output.kind == OutputKind::Linear;
    const QString verdict =
        first >= 0.97         ? (learnsReadout ? Sketch::tr("No: the problem is solved before the flow begins.")
                                               : Sketch::tr("Only because it must: a learned readout would not need it."))
        : last > first + 0.03 ? Sketch::tr("Yes: the flow makes the problem more linear.")
                              : Sketch::tr("No: a linear readout does as well without the flow.");
    sketch.add(Label{verdict + u'\n' + Sketch::tr("%1 at the start, %2 at the end").arg(percent(first), percent(last)),
                     {analysis.extent() / 2, first + last > 0.9 ? 0.18 : 0.85}});
}

} // namespace odescope::views
