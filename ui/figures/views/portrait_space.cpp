#include "ui/figures/views/camera.h"
#include "ui/figures/views/series_marks.h"
#include "ui/figures/views/views.h"

namespace odescope::views {

void portraitInSpace(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    const int size = analysis.settings().stateSize();
    if (size == 1 || analysis.shown().size() == 0) {
        sketch.panel.notice = size == 1 ? Sketch::tr("A state of one entry has no space; see its series.")
                                        : Sketch::tr("There are no series yet.");
        sketch.figure.caption = Sketch::tr("The paths in space.");
        return;
    }
    // With two entries, time is the first coordinate.
    const int first = size == 2 || sketch.options.shows(Layer::DepthAxis) ? 1 : 0;
    const TimeAxis time = timeAxis(sketch);
    std::vector<StateEntry> entries;
    std::array<QString, 3> names{time.name};
    for (int d = first; d < 3; ++d)
        names[d] = entries.emplace_back(stateEntry(sketch, d - first)).name;
    const auto tripleOf = [&](double depth, std::span<const float> state) {
        Triple at{time.of(depth)};
        for (int d = first; d < 3; ++d)
            at[d] = entries[d - first].axis.of(state);
        return at;
    };

    const std::vector<int> series = chosenSeries(sketch, 32);
    const Record& record = *analysis.shown().record;
    const bool showsRows =
        std::ranges::all_of(entries, [](const StateEntry& entry) { return entry.variable.has_value(); });
    const auto rowAt = [&](int row) {
        std::vector<float> state(size);
        std::ranges::copy(record.values.row(row).first(entries.size()), state.begin());
        return tripleOf(record.depths[row], state);
    };
    std::array<Bounds, 3> ranges;
    const auto cover = [&](const Triple& at) {
        for (int d = 0; d < 3; ++d)
            ranges[d].add({at[d], 0});
    };
    for (int row = 0; showsRows && row < record.values.rows(); ++row)
        cover(rowAt(row));
    for (const Trail& trail : seriesPathsOf(sketch).fits)
        for (int i = 0; !showsRows && i < trail.states.rows(); ++i)
            cover(tripleOf(trail.depths[i], trail.states.row(i)));
    const Camera camera({ranges[0].box().low[0], ranges[1].box().low[0], ranges[2].box().low[0]},
                        {ranges[0].box().high[0], ranges[1].box().high[0], ranges[2].box().high[0]}, false,
                        sketch.options);
    frameSpace(sketch, camera, names);

    const auto lineOf = [&](const Trail& trail) {
        Polyline line;
        for (int i = 0; i < trail.states.rows(); ++i)
            line.push_back(camera.onScreen(tripleOf(trail.depths[i], trail.states.row(i))));
        return line;
    };
    if (showsRows && sketch.options.shows(Layer::Points))
        sketch.add(rowDots(sketch, series, [&](int row) { return camera.onScreen(rowAt(row)); }));
    addFits(sketch, fitLines(sketch, series, lineOf, sketch.depthFraction < 1 ? sketch.depth() : HUGE_VAL));
    if (sketch.options.shows(Layer::Probe) && sketch.stage.probe)
        sketch.add(Lines{Sketch::tr("probe"), sketch.theme.ink(), {lineOf(analysis.launched(sketch.stage.probe))}, 2});

    sketch.figure.caption = Sketch::tr("The paths from the first rows.");
    for (int d = 0; d < 3; ++d)
        sketch.figure.caption +=
            Sketch::tr(" %1: %2 to %3.").arg(names[d], brief(ranges[d].box().low[0]), brief(ranges[d].box().high[0]));
}

} // namespace odescope::views
