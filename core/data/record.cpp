#include "core/data/record.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace odescope {
namespace {

constexpr int mostPairs = 4000;
/// The pace is read off where rows differ by this share of their variance: well above noise, and not yet saturated.
constexpr double tellingChange = 0.25;

/// Calls `visit` with about `mostPairs` rows at most, each of which has `lag` more behind it in its stretch.
template <class Visit>
void forSomeRows(std::span<const Stretch> stretches, int lag, const Visit& visit) {
    double rows = 0;
    for (const Stretch& stretch : stretches)
        rows += std::max(0, stretch.rows - lag);
    const double gap = std::max(1.0, rows / mostPairs);
    Random random(lag);
    double next = 0;
    for (const Stretch& stretch : stretches) {
        const int room = std::max(0, stretch.rows - lag);
        while (next < room) {
            visit(stretch.first + static_cast<int>(next));
            next += gap > 1 ? random.uniform(0.5, 1.5) * gap : 1;
        }
        next -= room;
    }
}

double deviationOf(const Grid<float>& values, int column, std::span<const Stretch> stretches) {
    double rows = 0;
    double mean = 0;
    double squares = 0;
    forSomeRows(stretches, 0, [&](int row) {
        const double offset = values(row, column) - mean;
        mean += offset / ++rows;
        squares += offset * (values(row, column) - mean);
    });
    return std::sqrt(squares / std::max(rows, 1.0));
}

/// From how far a row lies off the line through its neighbours. The median is not misled by a few sharp turns.
double noiseOf(const Record& record, const Grid<float>& values, int column, std::span<const Stretch> stretches) {
    std::vector<double> misses;
    forSomeRows(stretches, 2, [&](int row) {
        const std::span<const double> s = std::span(record.depths).subspan(row, 3);
        const double share = (s[1] - s[0]) / (s[2] - s[0]);
        const double miss = values(row + 1, column) - std::lerp(values(row, column), values(row + 2, column), share);
        if (std::isfinite(miss))
            misses.push_back(std::abs(miss) / std::hypot(1, share, 1 - share));
    });
    if (misses.empty())
        return 0;
    constexpr double medianOfNormal = 0.6745;
    const auto middle = misses.begin() + count(misses) / 2;
    std::ranges::nth_element(misses, middle);
    return *middle / medianOfNormal;
}

/// Of one column; infinite if it does not move.
double paceOf(const Record& record, const Grid<float>& values, int column, std::span<const Stretch> stretches) {
    const double deviation = deviationOf(values, column, stretches);
    // Where the rows are few for the motion, it looks like noise.
    const double noise = std::min(noiseOf(record, values, column, stretches), 0.7 * deviation);
    double pace = std::numeric_limits<double>::infinity();
    for (int lag = 1; deviation > 0; lag += 1 + lag / 3) {
        double pairs = 0;
        double change = 0;
        double time = 0;
        forSomeRows(stretches, lag, [&](int row) {
            ++pairs;
            change += std::pow(values(row + lag, column) - values(row, column), 2) - 2 * noise * noise;
            time += record.depths[row + lag] - record.depths[row];
        });
        if (pairs == 0)
            break;
        change /= pairs * deviation * deviation;
        if (change > 0)
            pace = time / pairs / std::sqrt(change);
        if (change >= tellingChange)
            break;
    }
    return pace;
}

} // namespace

void interpolateGaps(Grid<float>& values, std::span<const double> depths, int first, int end) {
    for (int c = 0; c < values.columns(); ++c) {
        int known = first - 1;
        for (int row = first; row <= end; ++row) {
            if (row < end && std::isnan(values(row, c)))
                continue;
            for (int gap = known + 1; gap < row; ++gap) {
                if (known >= first && row < end)
                    values(gap, c) =
                        static_cast<float>(std::lerp(values(known, c), values(row, c),
                                                     (depths[gap] - depths[known]) / (depths[row] - depths[known])));
                else
                    values(gap, c) = known >= first ? values(known, c) : row < end ? values(row, c) : 0;
            }
            known = row;
        }
    }
}

std::int64_t scoredCells(const Record& record, const Stretch& stretch) {
    std::int64_t cells = 0;
    for (int row = stretch.scoredFrom; row < stretch.rows; ++row)
        cells +=
            std::ranges::count_if(record.values.row(stretch.at(row)), [](float value) { return !std::isnan(value); });
    return cells;
}

Tempo tempoOf(const Record& record, std::span<const Stretch> stretches) {
    Tempo tempo;
    double intervals = 0;
    double duration = 0;
    for (const Stretch& stretch : stretches) {
        intervals += stretch.rows - 1;
        duration += record.depths[stretch.last()] - record.depths[stretch.first];
    }
    for (int c = 0; c < record.values.columns(); ++c) {
        tempo.deviation.push_back(deviationOf(record.filled, c, stretches));
        tempo.noise.push_back(noiseOf(record, record.values, c, stretches));
    }
    if (intervals == 0)
        return tempo;
    tempo.interval = duration / intervals;

    double squaredRate = 0;
    for (const Grid<float>* values : {&record.filled, &record.forcings})
        for (int c = 0; c < values->columns(); ++c)
            squaredRate += std::pow(paceOf(record, *values, c, stretches), -2);
    const double rate = std::sqrt(squaredRate / (record.filled.columns() + record.forcings.columns()));
    // Series that hardly move still get a depth of 1 each.
    tempo.pace = 1 / std::max(rate, count(stretches) / duration);
    return tempo;
}

} // namespace odescope
