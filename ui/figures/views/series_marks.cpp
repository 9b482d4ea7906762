#include "ui/figures/views/series_marks.h"

#include "core/io/tables/dates.h"

namespace odescope::views {
namespace {

constexpr int mostDots = 2500;

/// The depth of the last row that was trained on.
double trainedUntil(const ModelAnalysis& analysis, int series) {
    const Stretch& stretch = analysis.shown().stretches[series];
    int row = stretch.last();
    while (row >= stretch.first && analysis.heldOut()[row])
        --row;
    return row < stretch.first ? -HUGE_VAL : row == stretch.last() ? HUGE_VAL : analysis.shown().record->depths[row];
}

} // namespace

StateEntry stateEntry(const Sketch& sketch, int index) {
    const ModelSettings& model = sketch.analysis.settings();
    const Encoding& encoding = sketch.encoding();
    StateEntry entry{Axis::along(index, model.stateSize()), Sketch::stateName(index), {}};
    const int level = index < model.positionSize() ? 0 : 1 + (index - model.positionSize()) / model.higherOrderSize();
    const int variable = level == 0 ? index : (index - model.positionSize()) % model.higherOrderSize();
    if (model.output.kind != OutputKind::Identity || variable >= model.inputs)
        return entry;
    entry.name = text(encoding.names.inputs[variable]) + QString(level, u'′');
    entry.axis.scale = encoding.inputs.scaleOf(variable) / std::pow(encoding.time.scaleOf(0), level);
    if (level == 0) {
        entry.axis.offset = encoding.inputs.decode(variable, 0);
        entry.variable = variable;
    }
    return entry;
}

TimeAxis timeAxis(const Sketch& sketch) {
    constexpr double daysPerYear = 365.2425;
    const Encoding& encoding = sketch.encoding();
    TimeAxis own{text(encoding.names.time), encoding.time.decode(0, 0), encoding.time.scaleOf(0)};
    if (!encoding.names.dates)
        return own;
    if (own.scale * sketch.analysis.extent() > 2 * daysPerYear)
        return {own.name, 1970 + own.offset / daysPerYear, own.scale / daysPerYear};
    const double first = std::floor(own.offset);
    return {Sketch::tr("days since %1").arg(text(dateText(first))), own.offset - first, own.scale};
}

std::vector<int> chosenSeries(const Sketch& sketch, int most) {
    const Samples& shown = sketch.analysis.shown();
    const bool isDrawing = sketch.analysis.model().experiment.data.generator == Generator::None &&
                           sketch.analysis.model().experiment.data.file.empty();
    std::array<int, 2> room{most - std::max(1, most / 4), std::max(1, most / 4)};
    std::vector<int> chosen;
    for (int series = 0; series < shown.size(); ++series)
        if (room[sketch.analysis.heldOut()[shown.stretches[series].first] ? 1 : 0]-- > 0 || shown.size() <= most ||
            (isDrawing && series + 1 == shown.size()))
            chosen.push_back(series);
    if (const int all = sketch.analysis.dataset().timeline.size(); count(chosen) < all)
        sketch.figure.footnote = Sketch::tr("%1 of %2 series are followed.").arg(chosen.size()).arg(all);
    return chosen;
}

Dots rowDots(const Sketch& sketch, std::span<const int> series, const std::function<Point(int row)>& placeOf) {
    const std::vector<Stretch>& stretches = sketch.analysis.shown().stretches;
    int rows = 0;
    for (const int each : series)
        rows += stretches[each].rows;
    Dots dots{.name = Sketch::tr("data"), .radius = std::min(2.7, sketch.dotRadius(std::min(2 * rows, 2 * mostDots)))};
    for (const int each : series)
        for (int row = stretches[each].first; row <= stretches[each].last(); row += 1 + rows / mostDots) {
            const bool held = sketch.analysis.heldOut()[row];
            dots.dots.push_back({placeOf(row),
                                 mixed(sketch.theme.classColour(held ? 1 : 0), sketch.theme.paper(), 0.25).rgb(),
                                 held ? Marker::Ring : Marker::Disc});
        }
    if (rows > 0)
        sketch.addLegend({dots.name, sketch.theme.classColour(0)});
    if (sketch.analysis.holdsRowsOut())
        sketch.addLegend({Sketch::tr("held out"), sketch.theme.classColour(1), LegendEntry::Kind::Dot, Marker::Ring});
    return dots;
}

const SeriesPaths& seriesPathsOf(const Sketch& sketch) {
    return sketch.analysis.seriesPaths(sketch.stage.atRest);
}

std::array<Lines, 2> fitLines(const Sketch& sketch, std::span<const int> series,
                              const std::function<Polyline(const Trail&)>& lineOf, double until) {
    const auto colourOf = [&](int side) { return mixed(sketch.theme.classColour(side), sketch.theme.ink(), 0.2); };
    const double width = count(series) > 8 ? 1.1 : 1.7;
    std::array lines{Lines{Sketch::tr("fit"), colourOf(0), {}, width},
                     Lines{Sketch::tr("prediction"), colourOf(1), {}, width}};
    for (const int each : series) {
        const Trail& trail = seriesPathsOf(sketch).fits[each];
        const Polyline line = lineOf(trail);
        const auto pointAfter = [&](double depth) {
            return line.begin() +
                   (std::ranges::upper_bound(trail.depths, std::min(depth, until)) - trail.depths.begin());
        };
        const auto cut = pointAfter(trainedUntil(sketch.analysis, each));
        if (cut != line.begin())
            lines[0].paths.emplace_back(line.begin(), cut);
        if (cut != pointAfter(until))
            lines[1].paths.emplace_back(cut == line.begin() ? cut : cut - 1, pointAfter(until));
    }
    return lines;
}

void addFits(const Sketch& sketch, std::array<Lines, 2> fits) {
    for (Lines& lines : fits) {
        if (lines.paths.empty() || !sketch.options.shows(Layer::Paths))
            continue;
        for (Polyline& path : lines.paths)
            path = thinned(sketch, path);
        sketch.addLegend({lines.name, lines.colour, LegendEntry::Kind::Line});
        sketch.add(std::move(lines));
    }
}

Polyline thinned(const Sketch& sketch, const Polyline& line) {
    constexpr size_t few = 4000;
    if (line.size() <= few)
        return line;
    const Box& window = sketch.panel.window;
    const auto pixelOf = [&](Point at, int axis) {
        return (at[axis] - window.low[axis]) / window.size(axis) * sketch.size[axis];
    };
    // Of the points that follow each other within one column of pixels, the first, the extremes and the last make the
    // same picture.
    Polyline kept;
    for (auto first = line.begin(); first != line.end();) {
        const auto end = std::find_if(first + 1, line.end(),
                                      [&](Point at) { return !(std::abs(pixelOf(at, 0) - pixelOf(*first, 0)) < 0.5); });
        const auto [low, high] = std::minmax_element(first, end, [](Point a, Point b) { return a[1] < b[1]; });
        for (const auto point : {first, std::min(low, high), std::max(low, high), end - 1})
            if (kept.empty() || kept.back() != *point)
                kept.push_back(*point);
        first = end;
    }
    return kept;
}

} // namespace odescope::views
