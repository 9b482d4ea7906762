#include "core/ode/step_control.h"

#include "core/simd/row_kernels.h"

#include <cmath>

namespace odescope {

using namespace step_rules;

void StepControl::reset(const SolverSettings& settings) {
    settings_ = settings;
    status_.fill(SolveStatus::Done);
}

double StepControl::courseLength(int lane) const {
    return std::abs(courseTo_[lane] - courseFrom_[lane]);
}

void StepControl::open(const Piece& piece, const Depths& courseFrom, const Depths& courseTo) {
    piece_ = piece;
    position_ = courseFrom_ = courseFrom;
    courseTo_ = courseTo;
    attempts_ = 0;
    step_.segment = piece.segment;
    for (int l = 0; l < laneCount; ++l) {
        steering_[l] = status_[l] == SolveStatus::Done && courseFrom[l] != courseTo[l];
        travelling_[l] = steering_[l] && piece.from[l] != piece.to[l];
        size_[l] = courseLength(l) / std::max(piece.steps, 1);
    }
}

void StepControl::fail(LaneMask lanes, SolveStatus why) {
    for (int l = 0; l < laneCount; ++l)
        if (lanes[l] && status_[l] == SolveStatus::Done)
            status_[l] = why;
    steering_ &= ~lanes;
}

void StepControl::sizeTrialStep(const Lanes& state, const Lanes& slope) {
    for (int l = 0; l < laneCount; ++l) {
        const double size = std::sqrt(state[l]);
        const double speed = std::sqrt(slope[l]) * courseLength(l);
        const double fraction = size > 1e-5 && speed > 1e-5 ? 0.01 * size / speed : timidStep;
        size_[l] = courseLength(l) * std::clamp(std::isnan(fraction) ? 0 : fraction, smallestStep, 1.0);
    }
}

void StepControl::sizeFirstStep(const Lanes& slope, const Lanes& slopeChange) {
    Lanes steepness;
    for (int l = 0; l < laneCount; ++l) {
        const double length = courseLength(l);
        const double bend = std::sqrt(slopeChange[l]) * length * length / size_[l];
        steepness[l] = static_cast<float>(100 * std::fmax(std::sqrt(slope[l]) * length, bend));
    }
    const Lanes fraction = kernels::power(steepness, -1.0F / static_cast<float>(tableauOf(settings_.method).order));
    for (int l = 0; l < laneCount; ++l) {
        const double wanted = std::min(100 * size_[l], courseLength(l) * fraction[l]);
        size_[l] = std::max(wanted, 100 * smallestStep * courseLength(l));
    }
}

Step& StepControl::propose() {
    if (settings_.adaptive()) {
        for (int l = 0; l < laneCount; ++l) {
            const double left = courseTo_[l] - position_[l];
            const double onwards = position_[l] + std::copysign(size_[l], left);
            proposed_[l] = std::abs(left) <= size_[l] * (1 + 1e-6) ? courseTo_[l] : onwards;
        }
    } else if (attempts_ + 1 == piece_.steps) {
        proposed_ = courseTo_;
    } else {
        const double fraction = static_cast<double>(attempts_ + 1) / piece_.steps;
        for (int l = 0; l < laneCount; ++l)
            proposed_[l] = courseFrom_[l] + fraction * (courseTo_[l] - courseFrom_[l]);
    }
    for (int l = 0; !steering_.all() && l < laneCount; ++l)
        proposed_[l] = steering_[l] ? proposed_[l] : position_[l];

    for (int l = 0; l < laneCount; ++l) {
        const double low = std::min(piece_.from[l], piece_.to[l]);
        const double high = std::max(piece_.from[l], piece_.to[l]);
        step_.start[l] = std::min(std::max(position_[l], low), high);
        step_.end[l] = std::min(std::max(proposed_[l], low), high);
        step_.length[l] = static_cast<float>(step_.end[l] - step_.start[l]);
    }
    std::uint32_t moving = 0;
    for (int l = 0; l < laneCount; ++l)
        moving |= static_cast<std::uint32_t>(step_.end[l] != step_.start[l]) << l;
    step_.moving = moving;
    return step_;
}

void StepControl::pass() {
    position_ = proposed_;
    step_.accepted = step_.moving;
    step_.advanced = true;
    step_.rejectedNotFinite = false;
    if (++attempts_ == piece_.steps)
        steering_.reset();
}

void StepControl::judge(const Lanes& error) {
    const Lanes growth = kernels::power(error, -0.5F / static_cast<float>(tableauOf(settings_.method).order));
    ++attempts_;
    step_.accepted.reset();
    step_.advanced = step_.rejectedNotFinite = false;
    for (int l = 0; l < laneCount; ++l) {
        if (!steering_[l])
            continue;
        const bool finite = std::isfinite(error[l]);
        const bool accepted = error[l] <= 1;
        const double factor =
            finite ? std::clamp(safety * growth[l], accepted ? 1 : largestShrink, largestGrowth) : largestShrink;
        size_[l] = factor * std::abs(proposed_[l] - position_[l]);
        step_.accepted[l] = accepted && step_.moving[l];
        step_.advanced |= accepted;
        step_.rejectedNotFinite |= !finite;
        if (accepted)
            position_[l] = proposed_[l];

        if (position_[l] == courseTo_[l])
            steering_[l] = false;
        else if (size_[l] < smallestStep * courseLength(l))
            fail(LaneMask().set(l), finite ? SolveStatus::StepTooSmall : SolveStatus::NotFinite);
        else if (attempts_ >= settings_.maxSteps)
            fail(LaneMask().set(l), SolveStatus::TooManySteps);
    }
}

} // namespace odescope
