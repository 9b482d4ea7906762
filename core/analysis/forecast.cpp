#include "core/analysis/forecast.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/train/state_estimate.h"

#include <numeric>

namespace odescope {
namespace {

/// The ends that are tried last so many paces. A longer one averages more noise away, but only if the model is right.
constexpr std::array endPaces{0.5, 2.0, 6.0};
constexpr int mostEndRows = 64;
constexpr int rounds = 4;
/// An adaptive solve gives up after so many steps between two rows, so a longer way gets rows in between.
constexpr double mostPacesBetweenRows = 50;
constexpr double farthestPaces = 1e6;

Stretch endOf(const Record& record, const Stretch& series, double duration, int fewestRows) {
    const int last = lastSeenRow(record, series);
    const auto depths = record.depths.begin();
    const auto within = static_cast<int>(
        std::lower_bound(depths + series.first, depths + last, record.depths[last] - duration) - depths);
    const int intervals = last - std::max(series.first, std::min(within, last + 1 - fewestRows));
    const int stride = 1 + intervals / mostEndRows;
    return {last - intervals / stride * stride, 1 + intervals / stride, stride, 0, false};
}

/// The mean square by which the fit of an end misses the last `rows` of it; infinite if its solve failed.
double missOf(const Record& record, const Stretch& end, const Outcome& outcome, int sample, int rows) {
    double sum = 0;
    double cells = 0;
    for (int row = std::max(0, end.rows - rows); row < end.rows; ++row)
        for (int c = 0; c < record.values.columns(); ++c)
            if (const float seen = record.values(end.at(row), c); !std::isnan(seen)) {
                sum += std::pow(outcome.rowOutputs(outcome.firstRows[sample] + row, c) - seen, 2);
                ++cells;
            }
    return std::isfinite(sum) ? sum / std::max(cells, 1.0) : std::numeric_limits<double>::infinity();
}

Grid<float> lastStates(BatchSolver& solver, const Model& model, const Samples& series, const Tempo& tempo,
                       const Progress& progress) {
    const Record& record = *series.record;
    const ModelSettings& settings = model.experiment.model;
    const int fewestRows = 1 + 2 * (settings.stateSize() + settings.inputs - 1) / settings.inputs;
    const double noise =
        std::inner_product(tempo.noise.begin(), tempo.noise.end(), tempo.noise.begin(), 0.0) / count(tempo.noise);
    std::vector<int> all(series.size());
    std::iota(all.begin(), all.end(), 0);

    StateEstimator estimator(solver);
    Grid<float> states(series.size(), settings.stateSize(), std::nanf(""));
    std::vector<double> leastMiss(series.size(), std::numeric_limits<double>::infinity());
    for (const double paces : endPaces) {
        Samples ends{.record = series.record};
        for (const Stretch& each : series.stretches)
            ends.add(endOf(record, each, paces * tempo.pace, fewestRows), each.first);
        estimator.guess(model, ends, progress.stop());
        for (int round = 0; round < 2 * rounds; ++round)
            estimator.refine(model, ends, all, {round < rounds ? fewestRows << round : mostEndRows + 1, 1},
                             progress.stop());
        const Outcome& outcome = solver.solve(model, ends, {.keep = Keep::States, .stop = progress.stop()});
        progress.check();
        for (const int sample : all) {
            // A longer end is taken unless it misses the last rows by clearly more than their noise.
            const double miss = missOf(record, ends.stretches[sample], outcome, sample, fewestRows);
            if (std::isfinite(miss) && miss <= 2 * leastMiss[sample] + 3 * noise)
                std::ranges::copy(outcome.states.row(sample), states.row(sample).begin());
            leastMiss[sample] = std::min(leastMiss[sample], miss);
        }
    }
    return states;
}

/// Appends the rows of one series from its last seen one, with the forcings where they are known.
void appendWay(Record& way, const Record& record, const Stretch& series, std::span<const double> depths,
               double widestGap) {
    const std::vector<float> unknown(record.forcings.columns(), std::nanf(""));
    const int first = count(way.depths);
    const auto append = [&](double depth, std::optional<int> row) {
        const double from = count(way.depths) > first ? way.depths.back() : depth;
        const double parts = std::ceil((depth - from) / widestGap - 1e-6);
        if (count(way.depths) + parts > limits::rows)
            throw InputError("The forecast would take more than the limit of {} rows.", limits::rows);
        for (int part = 1; part < parts; ++part) {
            way.depths.push_back(std::lerp(from, depth, part / parts));
            way.forcings.append(unknown);
        }
        way.depths.push_back(depth);
        way.forcings.append(row && !unknown.empty() ? record.forcings.row(*row) : unknown);
    };
    int row = lastSeenRow(record, series);
    append(record.depths[row], row);
    for (const double depth : depths) {
        while (!unknown.empty() && row < series.last() && record.depths[row + 1] <= depth) {
            ++row;
            append(record.depths[row], row);
        }
        if (way.depths.back() < depth)
            append(depth, std::nullopt);
    }
    // The forcing at the last depth is on its way to the next row's.
    if (!unknown.empty() && row < series.last() && record.depths[row] < way.depths.back())
        append(record.depths[row + 1], row + 1);
    interpolateGaps(way.forcings, way.depths, first, count(way.depths));
}

} // namespace

int lastSeenRow(const Record& record, const Stretch& series) {
    int row = series.last();
    while (row > series.first &&
           std::ranges::all_of(record.values.row(row), [](float value) { return std::isnan(value); }))
        --row;
    return row;
}

Samples continuationOf(BatchSolver& solver, const Model& model, const Samples& series, const Points& depths,
                       const Progress& progress) {
    const Record& record = *series.record;
    std::vector<Stretch> seen;
    for (const Stretch& each : series.stretches)
        seen.push_back({each.first, lastSeenRow(record, each) - each.first + 1});
    const Tempo tempo = tempoOf(record, seen);
    // Fixed steps were trained at the spacing of the rows.
    const double widestGap = model.experiment.solver.adaptive() ? mostPacesBetweenRows * tempo.pace : tempo.interval;

    auto way = std::make_shared<Record>();
    Samples onward{
        .inputs = series.inputs, .record = way, .starts = lastStates(solver, model, series, tempo, progress)};
    for (int sample = 0; sample < series.size(); ++sample) {
        const int first = count(way->depths);
        if (!depths[sample].empty() &&
            depths[sample].back() - record.depths[seen[sample].last()] > farthestPaces * tempo.pace)
            throw InputError("The forecast would reach more than {:g} times as far as the series take to change, which "
                             "is the limit.",
                             farthestPaces);
        appendWay(*way, record, series.stretches[sample], depths[sample], widestGap);
        onward.stretches.push_back({.first = first, .rows = count(way->depths) - first, .opensSeries = false});
        // NaN would ask for the start of the series. This makes the solve fail instead.
        if (std::isnan(onward.starts(sample, 0)))
            onward.starts(sample, 0) = std::numeric_limits<float>::infinity();
    }
    way->values.assign(count(way->depths), record.values.columns(), std::nanf(""));
    return onward;
}

} // namespace odescope
