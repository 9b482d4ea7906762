#include "core/data/tame_range.h"

#include "core/data/dataset.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace odescope {
namespace {

constexpr int fewestValues = 20;
constexpr int sampledRows = 2000;

/// Without the outer twentieth at each end.
TameRange middleOf(std::vector<double>& values) {
    if (count(values) < fewestValues)
        return {};
    std::ranges::sort(values);
    const size_t trimmed = values.size() / fewestValues;
    const TameRange middle{values[trimmed], values[values.size() - 1 - trimmed]};
    if (middle.width() > 0)
        return middle;
    // A column that nearly always has one value is told by its other values.
    std::erase(values, middle.low);
    const TameRange others = middleOf(values);
    return {std::min(middle.low, others.low), std::max(middle.high, others.high)};
}

} // namespace

std::vector<TameRange> tameRanges(const Grid<double>& values, std::span<const int> rows, double reach) {
    std::vector<int> all(rows.empty() ? values.rows() : 0);
    std::iota(all.begin(), all.end(), 0);
    rows = rows.empty() ? all : rows;

    const std::vector<int> sample = evenSample(rows, sampledRows);
    std::vector<TameRange> ranges;
    for (int c = 0; c < values.columns(); ++c) {
        std::vector<double> present;
        for (const int row : sample)
            if (!std::isnan(values(row, c)))
                present.push_back(values(row, c));
        ranges.push_back(middleOf(present));
    }

    // Each round that takes in a value from beyond the last one's reach makes a range several times as wide.
    for (bool grows = true; grows;) {
        const std::vector<TameRange> before = ranges;
        for (TameRange& range : ranges)
            range.below = range.above = 0;
        for (const int row : rows)
            for (int c = 0; c < values.columns(); ++c) {
                const double value = values(row, c);
                TameRange& range = ranges[c];
                if (value < before[c].low - reach * before[c].width())
                    ++range.below;
                else if (value > before[c].high + reach * before[c].width())
                    ++range.above;
                else if (range.isWild(value))
                    (value < range.low ? range.low : range.high) = value;
            }
        grows = !std::ranges::equal(ranges, before, [](const TameRange& now, const TameRange& then) {
            return now.wild() == 0 || now.width() == then.width();
        });
    }
    return ranges;
}

} // namespace odescope
