#include "ui/figures/views/series_marks.h"
#include "ui/figures/views/task_views.h"

namespace odescope::views {
namespace {

constexpr int mostPanels = 4;
constexpr int mostSeries = 4;

int firstVariable(const Experiment& experiment, const ViewOptions& options) {
    return std::clamp(options.axes[0], 0, experiment.model.inputs - 1);
}

/// From the end of training to the last row, where the ends of the series are held out.
void shadeHeldOut(const Sketch& sketch, std::span<const int> series, const TimeAxis& time) {
    const Samples& shown = sketch.analysis.shown();
    const std::vector<bool>& held = sketch.analysis.heldOut();
    const Box& window = sketch.panel.window;
    Patches shade{Sketch::tr("held out"),
                  faded(sketch.theme.classColour(1), 0.13 / std::sqrt(std::max(count(series), 1)))};
    for (const int each : series) {
        const Stretch& stretch = shown.stretches[each];
        const auto first = static_cast<int>(
            std::find(held.begin() + stretch.first, held.begin() + stretch.last() + 1, true) - held.begin());
        if (first == stretch.first || first > stretch.last())
            continue;
        const double from = time.of(shown.record->depths[first - 1]);
        const double to = time.of(shown.record->depths[stretch.last()]);
        shade.outlines.push_back(
            {{from, window.low[1]}, {to, window.low[1]}, {to, window.high[1]}, {from, window.high[1]}});
    }
    sketch.add(std::move(shade));
}

/// Around the data and the time of the forecast. A path may leave it by a little, but one that runs away may not
/// flatten the data.
Box windowFor(const Dots& dots, const std::array<Lines, 2>& fits, const Lines& forecast) {
    Bounds data;
    for (const Dots::Dot& dot : dots.dots)
        data.add(dot.at);
    const Box allowed{data.box().at(0, -0.3), data.box().at(1, 1.3)};
    Bounds bounds = data;
    for (const Lines* lines : {&fits[0], &fits[1], &forecast})
        for (const Polyline& path : lines->paths)
            for (const Point& point : path)
                bounds.add({point[0], std::clamp(point[1], allowed.low[1], allowed.high[1])});
    return {bounds.box().at(-0.01, -0.06), bounds.box().at(1.01, 1.06)};
}

} // namespace

int seriesPanels(const Experiment& experiment, const ViewOptions& options) {
    return viewsOf(experiment).has(ViewKind::Series)
               ? std::min(mostPanels, experiment.model.inputs - firstVariable(experiment, options))
               : 1;
}

void series(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const Experiment& experiment = analysis.model().experiment;
    if (!viewsOf(experiment).has(ViewKind::Series) || analysis.shown().size() == 0) {
        sketch.panel.notice = !viewsOf(experiment).has(ViewKind::Series)
                                  ? Sketch::tr("Only a dynamics has series in time.")
                              : sketch.part == 0 ? Sketch::tr("There are no series yet.")
                                                 : QStringLiteral(" ");
        sketch.figure.caption = Sketch::tr("Each variable against time.");
        return;
    }
    const int variable = firstVariable(experiment, sketch.options) + sketch.part;
    const Scaling& scaling = sketch.encoding().inputs;
    const Record& record = *analysis.shown().record;
    const TimeAxis time = timeAxis(sketch);
    const std::vector<int> chosen = chosenSeries(sketch, mostSeries);
    const auto lineOf = [&](const Trail& trail) {
        const Grid<float> outputs = analysis.field().readout(trail.states);
        Polyline line;
        for (int i = 0; i < outputs.rows(); ++i)
            line.push_back({time.of(trail.depths[i]), scaling.decode(variable, outputs(i, variable))});
        return line;
    };

    Dots dots = rowDots(sketch, chosen, [&](int row) {
        return Point{time.of(record.depths[row]), scaling.decode(variable, record.values(row, variable))};
    });
    const std::array<Lines, 2> fits = fitLines(sketch, chosen, lineOf);
    Lines forecast{Sketch::tr("forecast"), sketch.theme.muted(), {}, 1.7, true};
    for (const int each : chosen)
        if (sketch.options.shows(Layer::Forecast))
            forecast.paths.push_back(lineOf(seriesPathsOf(sketch).forecasts[each]));

    Panel& panel = sketch.panel;
    panel.xName = time.name;
    panel.yName = text(sketch.encoding().names.inputs[variable]);
    panel.group = sketch.part;
    const auto fixed = sketch.options.windows.find(panel.group);
    panel.window = fixed != sketch.options.windows.end() ? fixed->second : windowFor(dots, fits, forecast);

    shadeHeldOut(sketch, chosen, time);
    if (sketch.depthFraction < 1)
        sketch.add(
            Lines{Sketch::tr("now"),
                  sketch.theme.muted(),
                  {{{time.of(sketch.depth()), panel.window.low[1]}, {time.of(sketch.depth()), panel.window.high[1]}}}});
    if (sketch.options.shows(Layer::Points))
        sketch.add(std::move(dots));
    addFits(sketch, fits);
    if (!forecast.paths.empty() && !seriesPathsOf(sketch).cut) {
        for (Polyline& path : forecast.paths)
            path = thinned(sketch, path);
        sketch.addLegend({forecast.name, forecast.colour, LegendEntry::Kind::Dashes});
        sketch.add(std::move(forecast));
    }
    sketch.figure.caption =
        Sketch::tr("Each line is one solve from the first row; a forecast goes on from the last rows.");
    if (analysis.settings().forcings > 0)
        sketch.figure.caption += Sketch::tr(" Its forcings keep their last values.");
    if (seriesPathsOf(sketch).cut)
        sketch.figure.caption += Sketch::tr(" The whole length is drawn when training rests.");
}

} // namespace odescope::views
