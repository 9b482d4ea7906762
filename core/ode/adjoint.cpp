#include "core/ode/adjoint.h"

#include "core/simd/row_kernels.h"

namespace odescope {
namespace {

/// How far the backward solve may miss a checkpoint, relative to 1 + |z|, before its gradient is worthless.
constexpr float largestDrift = 0.25F;

} // namespace

StepObserver* Adjoint::record(DifferentiableSystem& system) {
    system_ = &system;
    checkpoints_.reset();
    return &checkpoints_;
}

void Adjoint::begin(const SolverSettings& settings, const Depths& ends, const Lanes* state, const Lanes* stateBar) {
    const int rows = system_->stateRows();
    const int stages = tableauOf(settings.method).stages;
    atLeast(frames_, stages * frameRows());
    atLeast(weightedDeltas_, stages * system_->deltaRows());
    position_ = ends;
    solver_.reset(*this, settings, this);
    copyRows(solver_.state(), state, rows);
    copyRows(solver_.state() + rows, stateBar, rows);
}

void Adjoint::addEndCotangent(Lanes& endBar) {
    const int rows = system_->stateRows();
    Place place;
    std::ranges::copy(position_, place.depth.begin());
    LaneMask open = LaneMask().set();
    for (int i = pieces() - 1; i >= 0; --i) {
        if (!checkpoints_[i].opensPiece)
            continue;
        LaneMask endsHere;
        for (int l = 0; l < laneCount; ++l)
            endsHere[l] = open[l] && checkpoints_[i].depth[l] < position_[l];
        if (endsHere.none())
            continue;
        place.segment = checkpoints_[i].segment;
        system_->slope(place, solver_.state(), atLeast(endSlope_, rows), frames_.data());
        Lanes sum = endBar;
        kernels::addDot(sum, endSlope_.data(), stateBar(), rows);
        kernels::copyLanes(&endBar, &sum, endsHere, 1);
        open &= ~endsHere;
    }
}

void Adjoint::openPiece(int index) {
    const Checkpoints::Checkpoint& checkpoint = checkpoints_[index];
    solver_.setPiece({checkpoint.segment, position_, checkpoint.depth, checkpoint.steps});
    position_ = checkpoint.depth;
}

void Adjoint::closePiece(int index) {
    const Checkpoints::Checkpoint& checkpoint = checkpoints_[index];
    const int rows = system_->stateRows();
    Lanes* const state = solver_.state();
    // A single step can only miss by its own error, and that was the user's choice.
    if (checkpoint.steps > 1) {
        const Lanes* const kept = checkpoint.state.data();
        kernels::addScaledRows(state, allLanes(-1), kept, rows);
        const Lanes drift = kernels::scaledMeanSquare(state, kept, kept, largestDrift, largestDrift, rows);
        LaneMask lost;
        for (int l = 0; l < laneCount; ++l)
            lost[l] = !(drift[l] <= 1);
        solver_.fail(lost, SolveStatus::AdjointDrifted);
    }
    copyRows(state, checkpoint.state.data(), rows);
}

void Adjoint::slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) {
    const int rows = system_->stateRows();
    system_->slope(place, state, slope, frame);
    system_->reverse(place.segment, frame, state + rows, slope + rows, frame + system_->frameRows());
    kernels::scaleRows(slope + rows, allLanes(-1), slope + rows, rows);
}

void Adjoint::observe(const Step& step, const Stepper& stepper) {
    if (step.accepted.none())
        return;
    const Tableau& tableau = stepper.tableau();
    const Lanes length = step.acceptedPart().length;
    const int deltaRows = system_->deltaRows();
    std::array<Pass, maxStages> passes;
    size_t used = 0;
    for (int i = 0; i < tableau.stages; ++i) {
        if (tableau.b[i] == 0)
            continue;
        Lanes* const frame = frames_.data() + i * frameRows();
        // Zero weights would not cancel non-finite values.
        if (step.rejectedNotFinite)
            kernels::copyLanes(frame, frames_.data(), ~step.accepted, frameRows());
        Lanes* const weighted = weightedDeltas_.data() + i * deltaRows;
        const kernels::Term term{static_cast<float>(-tableau.b[i]), frame + system_->frameRows()};
        kernels::combine(weighted, nullptr, length, {&term, 1}, deltaRows);
        passes[used++] = {frame, weighted};
    }
    system_->addGradient(step.segment, {passes.data(), used});
    if (tableau.adaptive)
        kernels::copyLanes(frames_.data(), frames_.data() + (tableau.stages - 1) * frameRows(), step.accepted,
                           frameRows());
}

} // namespace odescope
