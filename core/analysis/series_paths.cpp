#include "core/analysis/series_paths.h"

#include "core/analysis/forecast.h"

#include <numeric>

namespace odescope {
namespace {

constexpr int mostQuickRows = 3000;
/// A sine has a point at every five degrees.
constexpr double pointsPerPace = 12;
constexpr double forecastShare = 0.25;
/// For a launch where there is no series yet, or only a short one.
constexpr double fewestLaunchedPaces = 12;

double paceOf(const Samples& series) {
    return series.size() > 0 ? tempoOf(*series.record, series.stretches).pace : 1;
}

std::vector<Trail> trailsOf(BatchSolver& solver, const Model& model, const Samples& samples, double pace,
                            const Progress& progress) {
    const Outcome& outcome = solver.solve(
        model, samples, {.keep = Keep::Scores, .stop = progress.stop(), .trailSpacing = pace / pointsPerPace});
    progress.check();
    return outcome.trails;
}

} // namespace

SeriesPaths followSeries(BatchSolver& solver, const Model& model, const Samples& series, bool whole,
                         const Progress& progress) {
    SeriesPaths paths;
    if (series.size() == 0)
        return paths;
    const double pace = paceOf(series);
    Samples followed = series;
    Points ends;
    for (Stretch& stretch : followed.stretches) {
        const double last = series.record->depths[lastSeenRow(*series.record, stretch)];
        const double beyond = forecastShare * (last - series.record->depths[stretch.first]);
        ends.push_back(beyond > 0 ? std::vector{last + beyond} : std::vector<double>());
        paths.cut |= !whole && stretch.rows > mostQuickRows;
        stretch.rows = whole ? stretch.rows : std::min(stretch.rows, mostQuickRows);
    }
    paths.fits = trailsOf(solver, model, followed, pace, progress);
    paths.forecasts =
        paths.cut ? std::vector<Trail>(series.size())
                  : trailsOf(solver, model, continuationOf(solver, model, series, ends, progress), pace, progress);
    return paths;
}

Trail launch(BatchSolver& solver, const Model& model, const Samples& series, std::span<const float> start,
             const Progress& progress) {
    const ModelSettings& settings = model.experiment.model;
    const double pace = paceOf(series);
    auto way = std::make_shared<Record>();
    const Stretch first = series.size() > 0 ? series.stretches[0] : Stretch{0, 0};
    for (int row = 0; row < std::min(first.rows, mostQuickRows); ++row) {
        way->depths.push_back(series.record->depths[first.at(row)]);
        way->forcings.append(series.record->forcings.empty() ? std::span<const float>()
                                                             : series.record->forcings.row(first.at(row)));
    }
    while (way->depths.empty() || way->depths.back() - way->depths.front() < fewestLaunchedPaces * pace) {
        way->depths.push_back(way->depths.empty() ? 0 : way->depths.back() + pace / 4);
        way->forcings.append(std::vector(settings.forcings, std::nanf("")));
    }
    interpolateGaps(way->forcings, way->depths, 0, count(way->depths));
    way->values.assign(count(way->depths), settings.inputs, std::nanf(""));

    Samples samples{.record = way, .stretches = {{}}};
    samples.inputs.append(start.first(settings.inputs));
    if (count(start) > settings.inputs) {
        samples.starts = solver.solve(model, samples, {.keep = Keep::States}).rowStates;
        std::copy_n(start.begin(), std::min(count(start), settings.stateSize()), samples.starts.row(0).begin());
    }
    samples.stretches[0].rows = count(way->depths);
    return trailsOf(solver, model, samples, pace, progress)[0];
}

std::vector<float> stateOn(const Trail& trail, double depth) {
    const int after = std::clamp(static_cast<int>(std::ranges::lower_bound(trail.depths, depth) - trail.depths.begin()),
                                 1, count(trail.depths) - 1);
    const double gap = trail.depths[after] - trail.depths[after - 1];
    const auto share = static_cast<float>(gap > 0 ? std::clamp((depth - trail.depths[after - 1]) / gap, 0.0, 1.0) : 0);
    std::vector<float> state(trail.states.columns());
    for (int d = 0; d < count(state); ++d)
        state[d] = std::lerp(trail.states(after - 1, d), trail.states(after, d), share);
    return state;
}

} // namespace odescope
