#include "core/data/encoding.h"

#include <cmath>

namespace odescope {
namespace {

Grid<float> encoded(const Grid<double>& values, const Scaling& scaling) {
    Grid<float> result(values.rows(), values.columns());
    for (int r = 0; r < values.rows(); ++r)
        for (int c = 0; c < values.columns(); ++c)
            result(r, c) = static_cast<float>(scaling.encode(c, values(r, c)));
    return result;
}

} // namespace

Scaling Scaling::fit(const Grid<double>& values, std::span<const int> rows) {
    if (rows.empty() || values.empty())
        return {};
    // Welford's recurrence: timestamps keep their spread, and a constant column has exactly none.
    Scaling scaling{std::vector<double>(values.columns()), std::vector<double>(values.columns())};
    double seen = 0;
    for (const int row : rows) {
        ++seen;
        for (int c = 0; c < values.columns(); ++c) {
            const double offset = values(row, c) - scaling.mean[c];
            scaling.mean[c] += offset / seen;
            scaling.scale[c] += offset * (values(row, c) - scaling.mean[c]);
        }
    }
    for (int c = 0; c < values.columns(); ++c) {
        const double deviation = std::sqrt(scaling.scale[c] / seen);
        const double size = std::abs(scaling.mean[c]);
        scaling.scale[c] = deviation > 1e-14 * size ? deviation : std::max(size, 1.0);
    }
    return scaling;
}

Samples Encoding::encode(const Dataset& dataset) const {
    return {encoded(dataset.inputs, inputs), encoded(dataset.targets, targets), dataset.labels};
}

} // namespace odescope
