#include "core/ode/path_recorder.h"

#include <cmath>

namespace odescope {

void PathRecorder::reset(std::span<const double> depths, Gather gather) {
    depths_ = depths;
    gather_ = std::move(gather);
    targets_.fill({});
    next_.fill(0);
}

std::span<float> PathRecorder::slot(int lane, int index) const {
    const size_t size = targets_[lane].states.size() / depths_.size();
    return targets_[lane].states.subspan(index * size, size);
}

void PathRecorder::extendTrail(const Step& step, const Stepper& stepper, int lane) {
    constexpr double mostParts = 256;
    // A quick turn takes less depth than the spacing.
    constexpr double longestChord = 0.12;
    Trail& trail = *targets_[lane].trail;
    point_.resize(trail.states.columns());
    const double length = step.end[lane] - step.start[lane];
    double wanted = std::abs(length) / targets_[lane].spacing;
    for (int r = 0; r < count(point_); ++r)
        wanted = std::fmax(wanted, std::abs(stepper.candidate()[r][lane] - stepper.state()[r][lane]) / longestChord);
    const auto parts = static_cast<int>(std::clamp(std::ceil(wanted), 1.0, mostParts));
    for (int i = trail.depths.empty() ? 0 : 1; i <= parts; ++i) {
        stepper.interpolate(step, lane, 1.0 * i / parts, point_);
        trail.depths.push_back(step.start[lane] + length * i / parts);
        trail.states.append(point_);
    }
}

void PathRecorder::observe(const Step& step, const Stepper& stepper) {
    for (int l = 0; l < samples(); ++l) {
        if (step.moving[l] && targets_[l].steps)
            targets_[l].steps->push_back({step.start[l], step.end[l], step.accepted[l]});
        if (!step.accepted[l])
            continue;
        if (targets_[l].trail)
            extendTrail(step, stepper, l);
        for (int& i = next_[l]; i < count(depths_) && depths_[i] < step.end[l]; ++i) {
            const double theta = (depths_[i] - step.start[l]) / (step.end[l] - step.start[l]);
            if (gather_) {
                stepper.interpolate(step, theta, atLeast(between_, stepper.rows()));
                gather_(between_.data(), slot(l, i));
            } else {
                stepper.interpolate(step, l, theta, slot(l, i));
            }
        }
    }
}

void PathRecorder::finish(const Lanes* state) {
    for (int l = 0; l < samples(); ++l)
        for (int& i = next_[l]; i < count(depths_); ++i) {
            const std::span<float> out = slot(l, i);
            if (gather_)
                gather_(state, out);
            else
                for (int r = 0; r < count(out); ++r)
                    out[r] = state[r][l];
        }
}

} // namespace odescope
