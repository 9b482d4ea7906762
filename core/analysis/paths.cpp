#include "core/analysis/paths.h"

namespace odescope {

std::span<const float> Paths::state(int row, int frame) const {
    const size_t size = outcome.states.columns();
    return outcome.paths.row(row).subspan(frame * size, size);
}

void Paths::stateAt(int row, double s, std::span<float> out) const {
    const double stop = overruns ? depths.back() : std::min(outcome.stops[row], depths.back());
    const int last = count(depths) - 1;
    const int frame = stop > 0 ? std::min(static_cast<int>(std::min(s, stop) / depths.back() * last), last - 1) : 0;
    // The frame after a stop holds the state at the stop.
    const double gap = std::min(depths[frame + 1], stop) - depths[frame];
    const auto t = static_cast<float>(gap > 0 ? std::clamp((s - depths[frame]) / gap, 0.0, 1.0) : 0);
    const std::span<const float> before = state(row, frame);
    const std::span<const float> after = state(row, frame + 1);
    for (size_t i = 0; i < out.size(); ++i)
        out[i] = before[i] + t * (after[i] - before[i]);
}

Grid<float> Paths::statesAt(double s) const {
    Grid<float> states(size(), outcome.states.columns());
    for (int row = 0; row < size(); ++row)
        stateAt(row, s, states.row(row));
    return states;
}

void appendPooled(Outcome& pooled, const Outcome& whole, ImageShape shape) {
    const auto meansOf = [&](std::span<const float> planes) {
        std::vector<float> means(planes.size() / shape.pixels() * poolCells);
        for (size_t plane = 0; plane < means.size() / poolCells; ++plane)
            forEachPooled(shape, [&](int cell, int pixel, float share) {
                means[plane * poolCells + cell] += share * planes[plane * shape.pixels() + pixel];
            });
        return means;
    };
    for (int row = 0; row < whole.size(); ++row) {
        pooled.states.append(meansOf(whole.states.row(row)));
        pooled.paths.append(meansOf(whole.paths.row(row)));
        pooled.outputs.append(whole.outputs.row(row));
        pooled.guesses.push_back(whole.guesses[row]);
        pooled.nfe.push_back(whole.nfe[row]);
        pooled.status.push_back(whole.status[row]);
        pooled.stops.push_back(whole.stops[row]);
    }
}

} // namespace odescope
