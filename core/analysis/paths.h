#pragma once

#include "core/analysis/plane.h"
#include "core/data/encoding.h"
#include "core/train/request.h"

namespace odescope {

/// Solved samples with their states at evenly spaced depths. The state of an image is large, so unless said otherwise
/// it is kept as what the readout sees of it: the mean of each channel over each cell of the pooling.
struct Paths {
    Samples samples;
    std::vector<double> depths; ///< at least two, from 0; a `frame` below is an index into them
    Outcome outcome;

    int size() const { return samples.size(); }
    /// One row's state at `depths[frame]`. The span points into `outcome.paths`.
    std::span<const float> state(int row, int frame) const;
    /// All states at depth `s`, one in each row, as by stateAt().
    Grid<float> statesAt(double s) const;
    /// One row's path from depth `from` to `to`, or to its stop if that is earlier. `project(depth, state)` gives the
    /// Point for a state, which it gets as a span of floats.
    template <class Project>
    Polyline trace(int row, double from, double to, const Project& project) const;
    /// Writes the leading values of one row's state at depth `s` ≥ 0, linear between the two nearest frames. Past the
    /// row's stop the state stays as it is there, unless the paths overrun.
    void stateAt(int row, double s, std::span<float> out) const;
    /// Whether samples go on past their stopping depth, as in tracking.
    bool overruns = false;
};

template <class Project>
Polyline Paths::trace(int row, double from, double to, const Project& project) const {
    const double end = overruns ? to : std::min(to, outcome.stops[row]);
    Polyline line;
    if (end < from)
        return line;
    std::vector<float> between(outcome.states.columns());
    stateAt(row, from, between);
    line.push_back(project(from, between));
    for (int frame = 0; frame < count(depths); ++frame)
        if (depths[frame] > from && depths[frame] < end)
            line.push_back(project(depths[frame], state(row, frame)));
    stateAt(row, end, between);
    line.push_back(project(end, between));
    return line;
}

/// Appends the solved images of `whole` to `pooled`, with their states as means over the cells of the pooling. A state
/// is then [channel][cell]. Losses, steps and gradients are not carried over.
void appendPooled(Outcome& pooled, const Outcome& whole, ImageShape shape);

} // namespace odescope
