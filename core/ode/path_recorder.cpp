#include "core/ode/path_recorder.h"

namespace odescope {

void PathRecorder::reset(std::span<const double> depths) {
    depths_ = depths;
    targets_.fill({});
    next_.fill(0);
}

std::span<float> PathRecorder::slot(int lane, int index) const {
    const size_t size = targets_[lane].states.size() / depths_.size();
    return targets_[lane].states.subspan(index * size, size);
}

void PathRecorder::observe(const Step& step, const Stepper& stepper) {
    for (int l = 0; l < laneCount; ++l) {
        if (step.moving[l] && targets_[l].steps)
            targets_[l].steps->push_back({step.start[l], step.end[l], step.accepted[l]});
        if (!step.accepted[l])
            continue;
        for (int& i = next_[l]; i < count(depths_) && depths_[i] < step.end[l]; ++i)
            stepper.interpolate(step, l, (depths_[i] - step.start[l]) / (step.end[l] - step.start[l]), slot(l, i));
    }
}

void PathRecorder::finish(const Lanes* state) {
    for (int l = 0; l < laneCount; ++l)
        for (int& i = next_[l]; i < count(depths_); ++i) {
            const std::span<float> out = slot(l, i);
            for (int r = 0; r < count(out); ++r)
                out[r] = state[r][l];
        }
}

} // namespace odescope
