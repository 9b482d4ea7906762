#include "ui/figures/views/views.h"

#include <cmath>

namespace odescope::views {
namespace {

/// More points than pixels only cost time, so neighbours are averaged.
constexpr size_t mostPoints = 300;

struct Series {
    QString name;
    Score MetricsRow::*score;
    double Score::*value;
    bool bold;
    bool dashed = false;
};

Polyline curveOf(const Metrics& metrics, const Series& series, MetricsAxis axis) {
    Polyline all;
    for (const MetricsRow& row : metrics) {
        const double x = axis == MetricsAxis::Step   ? row.step
                         : axis == MetricsAxis::Time ? row.seconds
                                                     : (row.*series.score).nfe;
        if (const double y = row.*series.score.*series.value; std::isfinite(y))
            all.push_back({x, y});
    }
    const size_t stride = 1 + all.size() / mostPoints;
    Polyline line;
    for (size_t first = 0; first < all.size(); first += stride) {
        const size_t taken = std::min(stride, all.size() - first);
        Point& mean = line.emplace_back();
        for (size_t i = first; i < first + taken; ++i)
            mean = {mean[0] + all[i][0] / static_cast<double>(taken), mean[1] + all[i][1] / static_cast<double>(taken)};
    }
    return line;
}

bool isTested(const Subject& subject) {
    return subject.snapshot->model.encoding.holdout.share > 0 || subject.dataset->testRows > 0;
}

/// Up to where training will next pause. Images take minutes to get there, so their axis doubles on the way.
double stepsShown(const Subject& subject) {
    const Experiment& experiment = subject.snapshot->model.experiment;
    const int steps = std::max(1, experiment.training.steps);
    const double done = subject.metrics.empty() ? 1 : std::max(1, subject.metrics.back().step);
    const double pause = steps * std::ceil(done / steps);
    return experiment.model.takesImages()
               ? std::min(pause, 50 * std::exp2(std::ceil(std::log2(std::max(1.0, done / 50)))))
               : pause;
}

Panel chart(const Stage& stage, const ViewOptions& options, int group, const QString& name,
            const std::vector<Series>& allSeries) {
    const MetricsAxis axis = options.metricsAxis;
    const bool loss = allSeries[0].value == &Score::loss;
    const bool accuracy = allSeries[0].value == &Score::accuracy;
    Panel panel{.xName = axis == MetricsAxis::Step   ? Sketch::tr("step")
                         : axis == MetricsAxis::Time ? Sketch::tr("training time, s")
                                                     : Sketch::tr("NFE"),
                .yName = name,
                .group = group};
    panel.logarithmic = loss && std::ranges::none_of(stage.subjects, [](const Subject& subject) {
                            return !taskOf(subject.snapshot->model.experiment).lossIsPositive;
                        });
    Bounds bounds;
    double reach = 0;
    for (const Subject& subject : stage.subjects) {
        const QColor colour = stage.theme.runColour(subject.colour);
        const bool tested = isTested(subject);
        for (const Series& series : allSeries) {
            // The batches of flow matching have another loss than the held-out likelihood, and no solve.
            if (tested && series.score == &MetricsRow::batch && matchesFlow(subject.snapshot->model.experiment))
                continue;
            Polyline line = curveOf(subject.metrics, series, axis);
            for (Point& point : line)
                point[1] = panel.logarithmic ? std::log10(std::max(point[1], 1e-9))
                           : accuracy        ? 100 * point[1]
                                             : point[1];
            bounds.add({line});
            const bool bold = series.bold || !tested;
            panel.marks.emplace_back(
                Lines{stage.subjects.size() > 1 ? subject.name + QStringLiteral(", ") + series.name : series.name,
                      faded(colour, bold || series.dashed ? 1 : 0.4),
                      {line},
                      bold && !series.dashed ? 1.8 : 1,
                      series.dashed});
        }
        reach = std::max(reach, stepsShown(subject));
    }
    std::optional<double> constant;
    const Baseline& baseline = stage.subjects[0].snapshot->baseline;
    if (const double value = loss       ? baseline.loss
                             : accuracy ? baseline.accuracy
                                        : noValue;
        value > 0 && !bounds.empty()) {
        constant = panel.logarithmic ? std::log10(value) : accuracy ? 100 * value : value;
        bounds.add({bounds.box().low[0], *constant});
    }
    if (bounds.empty())
        bounds.add({{{0, loss ? -2.0 : accuracy ? 50 : 0}, {1, loss ? 0.0 : 50}}});
    if (!loss)
        bounds.add({bounds.box().low[0], accuracy ? 100.0 : 0});
    Box box = bounds.box();
    if (axis == MetricsAxis::Step) {
        box.low[0] = 0;
        box.high[0] = reach;
        panel.role = PanelRole::Timeline;
        panel.cursor = Cursor::Step;
    }
    if (constant && axis != MetricsAxis::Nfe)
        panel.marks.insert(panel.marks.begin(), Lines{Sketch::tr("constant guess"),
                                                      stage.theme.muted(),
                                                      {{{box.low[0], *constant}, {box.high[0], *constant}}},
                                                      1,
                                                      true});
    const auto fixed = options.windows.find(group);
    panel.window = fixed != options.windows.end() ? fixed->second : Box{box.at(0, -0.05), box.at(1.01, 1.05)};
    return panel;
}

} // namespace

Figure metrics(const Stage& stage, const ViewOptions& options) {
    Figure figure{.theme = stage.theme};
    const QString batch = Sketch::tr("training batch");
    const QString test = Sketch::tr("held out");
    const QString backward = Sketch::tr("backward");
    const auto add = [&](const QString& name, const std::vector<Series>& series) {
        figure.panels.push_back(chart(stage, options, count(figure.panels), name, series));
    };
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(stage.subjects,
                                   [&](const Subject& s) { return holds(s.snapshot->model.experiment); });
    };
    add(Sketch::tr("loss"),
        {{batch, &MetricsRow::batch, &Score::loss, false}, {test, &MetricsRow::test, &Score::loss, true}});
    if (any([](const Experiment& e) { return taskOf(e).predictsClass(); }))
        add(Sketch::tr("% right"),
            {{batch, &MetricsRow::batch, &Score::accuracy, false}, {test, &MetricsRow::test, &Score::accuracy, true}});
    if (options.metricsAxis != MetricsAxis::Nfe)
        add(Sketch::tr("NFE"), {{batch, &MetricsRow::batch, &Score::nfe, false},
                                {test, &MetricsRow::test, &Score::nfe, true},
                                {backward, &MetricsRow::batch, &Score::backwardNfe, false, true}});

    const bool several = stage.subjects.size() > 1;
    const QColor colour = several ? stage.theme.muted() : stage.theme.runColour(stage.subjects[0].colour);
    for (size_t i = 0; several && i < stage.subjects.size(); ++i)
        figure.legend.push_back(
            {stage.subjects[i].name, stage.theme.runColour(stage.subjects[i].colour), LegendEntry::Kind::Line});
    if (std::ranges::any_of(stage.subjects, isTested)) {
        figure.legend.push_back({test, colour, LegendEntry::Kind::Line});
        if (any([](const Experiment& e) { return !matchesFlow(e); }))
            figure.legend.push_back({batch, faded(colour, 0.4), LegendEntry::Kind::Line});
    }
    const Snapshot& first = *stage.subjects[0].snapshot;
    if (first.baseline.loss > 0 && !stage.subjects[0].metrics.empty() && options.metricsAxis != MetricsAxis::Nfe)
        figure.legend.push_back({Sketch::tr("constant guess"), stage.theme.muted(), LegendEntry::Kind::Dashes});
    if (any([](const Experiment& e) { return e.training.gradient == GradientMethod::Adjoint; }))
        figure.legend.push_back({backward, colour, LegendEntry::Kind::Dashes});
    figure.caption = Sketch::tr("NFE counts the evaluations of f in one sample's solve.");
    if (any([](const Experiment& e) { return taskOf(e).runsInTime; }))
        figure.caption = Sketch::tr("Batches are windows that grow, so their loss and NFE may rise.");
    if (options.metricsAxis == MetricsAxis::Step)
        figure.caption += Sketch::tr(" Drag along a chart to go back to that step.");
    // Every model starts out no better, so this is said only where training has come to its end.
    const Message verdict = verdictAgainst(first.baseline, first.test);
    if (!several && first.step() > 0 && first.step() % std::max(first.model.experiment.training.steps, 1) == 0 &&
        !verdict.empty())
        figure.caption = text(verdict);
    if (!first.splitCaveat.empty())
        figure.caption = text(first.splitCaveat);
    return figure;
}

} // namespace odescope::views
