#include "core/ode/stepper.h"

#include "core/simd/row_kernels.h"

namespace odescope {
namespace {

constexpr int candidateBlock = 1;
constexpr int spareBlock = 2;
constexpr int firstSlopeBlock = 3;

} // namespace

void Stepper::reset(System& system, const Tableau& tableau) {
    system_ = &system;
    tableau_ = &tableau;
    rows_ = system.stateRows();
    atLeast(memory_, (firstSlopeBlock + tableau.stages) * rows_);
    atLeast(sharedFrame_, system.frameRows());
}

Lanes* Stepper::frame(Lanes* frames, int stage) {
    return frames ? frames + stage * system_->frameRows() : sharedFrame_.data();
}

void Stepper::sumSlopes(Lanes* out, const Lanes* base, const Lanes& length, const StageWeights& weights) const {
    std::array<kernels::Term, maxStages> terms;
    size_t used = 0;
    for (int i = 0; i < tableau_->stages; ++i)
        if (weights[i] != 0)
            terms[used++] = {static_cast<float>(weights[i]), slope(i)};
    kernels::combine(out, base, length, {terms.data(), used}, rows_);
}

void Stepper::evaluateFirstStage(const Place& place, Lanes* frames) {
    system_->slope(place, state(), block(firstSlopeBlock), frame(frames, 0));
}

void Stepper::attempt(const Step& step, Lanes* frames) {
    Lanes* const input = block(candidateBlock);
    for (int i = 1; i < tableau_->stages; ++i) {
        sumSlopes(input, state(), step.length, tableau_->a[i]);
        system_->slope(step.place(tableau_->c[i]), input, block(firstSlopeBlock + i), frame(frames, i));
    }
    // An adaptive method evaluated its last stage at the candidate.
    if (!tableau_->adaptive)
        sumSlopes(input, state(), step.length, tableau_->b);
}

const Lanes* Stepper::error(const Step& step) {
    sumSlopes(block(spareBlock), nullptr, step.length, tableau_->error);
    return block(spareBlock);
}

const Lanes* Stepper::slopeChange(const Step& step) {
    sumSlopes(block(candidateBlock), state(), step.length, {1});
    system_->slope(step.place(1), candidate(), block(firstSlopeBlock + 1), sharedFrame_.data());
    sumSlopes(block(spareBlock), nullptr, allLanes(1), {-1, 1});
    return block(spareBlock);
}

void Stepper::accept(LaneMask accepted) {
    kernels::copyLanes(state(), candidate(), accepted, rows_);
    if (tableau_->adaptive)
        kernels::copyLanes(block(firstSlopeBlock), slope(tableau_->stages - 1), accepted, rows_);
}

void Stepper::interpolate(const Step& step, double theta, Lanes* out) const {
    sumSlopes(out, state(), step.length, tableau_->weightsAt(theta));
}

void Stepper::interpolate(const Step& step, int lane, double theta, std::span<float> out) const {
    const StageWeights weights = tableau_->weightsAt(theta);
    for (size_t r = 0; r < out.size(); ++r) {
        double sum = 0;
        for (int i = 0; i < tableau_->stages; ++i)
            sum += weights[i] * slope(i)[r][lane];
        out[r] = static_cast<float>(state()[r][lane] + step.length[lane] * sum);
    }
}

} // namespace odescope
