#include "core/ode/checkpoints.h"

#include "core/base/grid.h"

namespace odescope {

void Checkpoints::reset() {
    used_ = pieces_ = 0;
    stride_ = 1;
}

void Checkpoints::beginPiece(const Piece& /*piece*/) {
    pieceIsNew_ = true;
    ++pieces_;
}

void Checkpoints::observe(const Step& step, const Stepper& stepper) {
    if (!step.advanced)
        return;
    if (used_ >= capacity + pieces_ && kept_[used_ - 1].steps >= stride_)
        thin();
    if (pieceIsNew_ || kept_[used_ - 1].steps >= stride_) {
        if (used_ == count(kept_))
            kept_.emplace_back();
        Checkpoint& checkpoint = kept_[used_++];
        checkpoint.segment = step.segment;
        checkpoint.opensPiece = pieceIsNew_;
        checkpoint.piece = pieces_ - 1;
        checkpoint.steps = 0;
        checkpoint.depth = step.start;
        checkpoint.state.assign(stepper.state(), stepper.state() + stepper.rows());
        pieceIsNew_ = false;
    }
    ++kept_[used_ - 1].steps;
}

/// Doubles the spacing. Dropped checkpoints move to the back, where their memory is used again.
void Checkpoints::thin() {
    stride_ *= 2;
    int last = 0;
    for (int i = 1; i < used_; ++i) {
        if (!kept_[i].opensPiece && kept_[last].steps + kept_[i].steps <= stride_)
            kept_[last].steps += kept_[i].steps;
        else if (++last != i)
            std::swap(kept_[last], kept_[i]);
    }
    used_ = last + 1;
}

} // namespace odescope
