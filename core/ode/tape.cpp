#include "core/ode/tape.h"

#include "core/simd/row_kernels.h"

#include <utility>

namespace odescope {
namespace {

/// What the frames and deltas of waiting passes may take, so that they are still in cache for their gradient.
constexpr size_t waitingBytes = 500 << 10;

} // namespace

/// The working memory of reverse(). It belongs to the thread, so that the tiles of a group do not each hold one.
struct Tape::Reversal {
    Stepper replay;
    Rows replayFrames;
    Rows inputBars; ///< one block a stage
    Rows slopeBar;
    Rows deltas; ///< one block for each waiting pass
    /// Their parameter gradients are formed together, which shares the sums across lanes.
    std::array<Pass, mostPasses> waiting{};
    size_t waitingCount = 0;
    size_t mostWaiting = 0;
    /// The cotangent of the slope that an adaptive method hands from one step to the next.
    Rows handedBar;
    bool handedBarPending = false;
};

void Tape::reset(DifferentiableSystem& system, const Tableau& tableau, size_t budgetBytes, const Depths* ends) {
    system_ = &system;
    tableau_ = &tableau;
    ends_ = ends;
    framedRecords_ = budgetBytes / (sizeof(Lanes) * tableau.stages * std::max(system.frameRows(), 1));
    used_ = 0;
    pieces_ = 0;
}

Tape::Record& Tape::nextRecord() {
    if (used_ == records_.size())
        records_.emplace_back();
    return records_[used_];
}

Lanes* Tape::frames() {
    return used_ < framedRecords_ ? atLeast(nextRecord().frames, tableau_->stages * system_->frameRows()) : nullptr;
}

void Tape::beginPiece(const Piece& piece) {
    piece_ = piece;
    pieceIsNew_ = true;
    ++pieces_;
}

void Tape::observe(const Step& step, const Stepper& stepper) {
    if (step.accepted.none())
        return;
    Record& record = nextRecord();
    record.step = step.acceptedPart();
    // Zero cotangents would not cancel non-finite activations, so such a step is evaluated again without them.
    record.keptFrames = used_ < framedRecords_ && !step.rejectedNotFinite;
    record.opensPiece = pieceIsNew_;
    record.piece = pieces_ - 1;
    const int rows = stepper.rows();
    Lanes* const states = atLeast(record.states, rows * (ends_ ? 1 + tableau_->stages : 1));
    copyRows(states, stepper.state(), rows);
    if (ends_) {
        copyRows(states + rows, stepper.slope(0), rows * tableau_->stages);
        noteShares(record);
    }
    pieceIsNew_ = false;
    ++used_;
}

/// Equal steps all stretch with the end of their piece; of adaptive steps, only the last does.
void Tape::noteShares(Record& record) const {
    const Step& step = record.step;
    record.startShare = record.lengthShare = {};
    for (int l = 0; l < laneCount; ++l) {
        if (!step.accepted[l] || piece_.to[l] != (*ends_)[l])
            continue;
        if (tableau_->adaptive) {
            record.lengthShare[l] = step.end[l] == piece_.to[l] ? 1 : 0;
        } else {
            const double length = piece_.to[l] - piece_.from[l];
            record.startShare[l] = static_cast<float>((step.start[l] - piece_.from[l]) / length);
            record.lengthShare[l] = static_cast<float>(step.length[l] / length);
        }
    }
}

void Tape::reverse(Lanes* stateBar, Lanes& endBar, const std::stop_token& stop, FunctionRef<void(int)> entering) {
    thread_local Reversal ofThread;
    Reversal& back = *(reversal_ = &ofThread);
    const int rows = system_->stateRows();
    const size_t passBytes = sizeof(Lanes) * std::max(1, system_->frameRows() + system_->deltaRows());
    back.mostWaiting = std::clamp<size_t>(waitingBytes / passBytes, system_->spreadValues() ? 1 : 4, mostPasses);
    atLeast(back.inputBars, tableau_->stages * rows);
    atLeast(back.slopeBar, rows);
    atLeast(back.deltas, static_cast<int>(back.mostWaiting) * system_->deltaRows());
    back.waitingCount = 0;
    zeroRows(atLeast(back.handedBar, rows), rows);
    back.handedBarPending = false;
    for (size_t i = used_; i > 0 && !stop.stop_requested(); --i) {
        const Record& record = records_[i - 1];
        if (i == used_ || records_[i].opensPiece)
            entering(record.piece);
        reverseStep(record, i == 1 || records_[i - 2].step.segment != record.step.segment, stateBar, endBar);
    }
}

/// slopeBar = length · (b · stateBar + Σ over later stages of a · inputBar)
void Tape::sumCotangents(int stage, int stages, const Lanes& length, const Lanes* stateBar) {
    Reversal& back = *reversal_;
    const int rows = system_->stateRows();
    std::array<kernels::Term, maxStages> terms;
    size_t used = 0;
    terms[used++] = {static_cast<float>(tableau_->b[stage]), stateBar};
    for (int later = stage + 1; later < stages; ++later)
        if (tableau_->a[later][stage] != 0)
            terms[used++] = {static_cast<float>(tableau_->a[later][stage]), back.inputBars.data() + later * rows};
    kernels::combine(back.slopeBar.data(), nullptr, length, {terms.data(), used}, rows);
}

void Tape::reverseStep(const Record& record, bool lastOfSegment, Lanes* stateBar, Lanes& endBar) {
    Reversal& back = *reversal_;
    const Step& step = record.step;
    const auto formGradient = [&] {
        system_->addGradient(step.segment, {back.waiting.data(), std::exchange(back.waitingCount, 0)});
    };
    const int rows = system_->stateRows();
    const Lanes* frames = record.frames.data();
    const Lanes* slopes = record.states.data() + rows;
    if (!record.keptFrames) {
        Lanes* const fresh = atLeast(back.replayFrames, tableau_->stages * system_->frameRows());
        back.replay.reset(*system_, *tableau_);
        copyRows(back.replay.state(), record.states.data(), rows);
        back.replay.evaluateFirstStage(step.place(0), fresh);
        back.replay.attempt(step, fresh);
        frames = fresh;
        slopes = back.replay.slope(0);
    }

    // An adaptive step's last stage matters only to the next step, and its first was evaluated by the one before.
    const int stages = tableau_->adaptive && !back.handedBarPending ? tableau_->stages - 1 : tableau_->stages;
    const int first = tableau_->adaptive && record.keptFrames && !record.opensPiece ? 1 : 0;

    std::array<kernels::Term, maxStages> inputBars;
    size_t used = 0;
    Lanes stretchBar{}; // length times the cotangent of length
    for (int i = stages - 1; i >= 0; --i) {
        sumCotangents(i, stages, step.length, stateBar);
        if (ends_)
            kernels::addDot(stretchBar, back.slopeBar.data(), slopes + i * rows, rows);
        if (tableau_->adaptive && i == tableau_->stages - 1) {
            // In accepted lanes this stage was the next step's first. Rejected lanes kept an older one.
            kernels::copyLanes(back.slopeBar.data(), back.handedBar.data(), step.accepted, rows);
            kernels::addScaledRows(back.handedBar.data(), allLanes(-1), back.slopeBar.data(), rows);
        } else if (tableau_->adaptive && i == 0) {
            kernels::addRows(back.slopeBar.data(), back.handedBar.data(), rows);
        }
        if (i < first)
            break;

        Lanes* const deltas = back.deltas.data() + back.waitingCount * system_->deltaRows();
        const Pass& pass = back.waiting[back.waitingCount++] = {frames + i * system_->frameRows(), deltas};
        inputBars[used] = {1, back.inputBars.data() + i * rows};
        system_->reverse(step.segment, pass.frame, back.slopeBar.data(), back.inputBars.data() + i * rows, deltas);
        if (ends_) {
            Lanes depthBar{};
            system_->addDepthCotangent(step.segment, pass, depthBar);
            const auto c = static_cast<float>(tableau_->c[i]);
            for (int l = 0; l < laneCount; ++l)
                endBar[l] += depthBar[l] * (record.startShare[l] + c * record.lengthShare[l]);
        }
        ++used;
        if (back.waitingCount == back.mostWaiting)
            formGradient();
    }

    back.handedBarPending = first == 1;
    if (back.handedBarPending)
        std::swap(back.handedBar, back.slopeBar);
    else if (tableau_->adaptive)
        zeroRows(back.handedBar.data(), rows);
    kernels::combine(stateBar, stateBar, allLanes(1), {inputBars.data(), used}, rows);
    if ((lastOfSegment || !record.keptFrames) && back.waitingCount > 0)
        formGradient();
    if (ends_)
        for (int l = 0; l < laneCount; ++l)
            if (step.length[l] != 0)
                endBar[l] += stretchBar[l] / step.length[l] * record.lengthShare[l];
}

} // namespace odescope
