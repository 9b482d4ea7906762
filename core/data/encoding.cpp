#include "core/data/encoding.h"

#include "core/data/tame_range.h"

#include <cmath>

namespace odescope {
namespace {

/// How far the limits lie beyond the tame values, in widths of their range. Without a range, they lie so many
/// deviations from the mean.
constexpr double wildMargin = 0.1;
constexpr double freeMargin = 2;
constexpr double farthestDeviations = 100;

Grid<float> encoded(const Grid<double>& values, const Scaling& scaling) {
    Grid<float> result(values.rows(), values.columns());
    for (int r = 0; r < values.rows(); ++r)
        for (int c = 0; c < values.columns(); ++c)
            result(r, c) = static_cast<float>(scaling.encode(c, values(r, c)));
    return result;
}

} // namespace

Scaling Scaling::fit(const Grid<double>& values, std::span<const int> rows, bool tames) {
    if (rows.empty() || values.empty())
        return {};
    const std::vector<TameRange> ranges = tames ? tameRanges(values, rows) : std::vector<TameRange>(values.columns());
    // Welford's recurrence: timestamps keep their spread, and a constant column has exactly none.
    Scaling scaling{std::vector<double>(values.columns()), std::vector<double>(values.columns())};
    std::vector<double> seen(values.columns());
    for (const int row : rows)
        for (int c = 0; c < values.columns(); ++c) {
            const double offset = values(row, c) - scaling.mean[c];
            if (std::isnan(offset) || ranges[c].isWild(values(row, c)))
                continue;
            scaling.mean[c] += offset / ++seen[c];
            scaling.scale[c] += offset * (values(row, c) - scaling.mean[c]);
        }
    for (int c = 0; c < values.columns(); ++c) {
        const double deviation = std::sqrt(scaling.scale[c] / std::max(seen[c], 1.0));
        const double size = std::abs(scaling.mean[c]);
        scaling.scale[c] = deviation > 1e-14 * size ? deviation : std::max(size, 1.0);
        if (!tames)
            continue;
        // A side without wild values leaves room to extrapolate.
        const TameRange& range = ranges[c];
        const double farthest = farthestDeviations * scaling.scale[c];
        const bool known = std::isfinite(range.width());
        scaling.low.push_back(known ? range.low - (range.below > 0 ? wildMargin : freeMargin) * range.width()
                                    : scaling.mean[c] - farthest);
        scaling.high.push_back(known ? range.high + (range.above > 0 ? wildMargin : freeMargin) * range.width()
                                     : scaling.mean[c] + farthest);
    }
    return scaling;
}

Scaling Scaling::fit(const Images& images, std::span<const int> rows) {
    Scaling scaling;
    const int pixels = images.shape.pixels();
    for (int c = 0; c < images.channels() && !rows.empty(); ++c) {
        std::uint64_t sum = 0;
        std::uint64_t squares = 0;
        for (const int row : rows)
            for (const std::uint32_t byte : images.bytes.row(row).subspan(c * pixels, pixels)) {
                sum += byte;
                squares += byte * byte;
            }
        const double size = static_cast<double>(rows.size()) * pixels;
        const double mean = static_cast<double>(sum) / size;
        const double variance = static_cast<double>(squares) / size - mean * mean;
        scaling.mean.push_back(mean / Images::fullByte);
        scaling.scale.push_back(variance > 1e-6 ? std::sqrt(variance) / Images::fullByte : 1);
    }
    return scaling;
}

Samples Encoding::encode(const Dataset& dataset) const {
    if (dataset.isSeries()) {
        const Timeline& timeline = dataset.timeline;
        auto record = std::make_shared<Record>(
            Record{{}, encoded(dataset.inputs, inputs), {}, encoded(timeline.forcings, forcings)});
        for (const double at : timeline.times)
            record->depths.push_back(time.encode(0, at));
        record->filled = record->values;
        Samples samples{.record = record};
        for (int series = 0; series < timeline.size(); ++series) {
            const int first = timeline.starts[series];
            const int end = timeline.starts[series + 1];
            for (Grid<float>* values : {&record->filled, &record->forcings})
                interpolateGaps(*values, record->depths, first, end);
            samples.add({first, end - first}, first);
        }
        return samples;
    }
    return {encoded(dataset.inputs, inputs), encoded(dataset.targets, targets), dataset.labels, dataset.images};
}

void Encoding::encode(const Images& images, int row, std::span<float> out) const {
    const int pixels = images.shape.pixels();
    for (int c = 0; c < images.channels(); ++c) {
        const auto black = static_cast<float>(inputs.encode(c, 0));
        const auto slope = static_cast<float>(1 / (Images::fullByte * inputs.scaleOf(c)));
        for (int i = c * pixels; i < (c + 1) * pixels; ++i)
            out[i] = black + slope * static_cast<float>(images.bytes(row, i));
    }
}

} // namespace odescope
