#pragma once

#include "core/ode/tile_solver.h"

#include <deque>

namespace odescope {

/// Backpropagation through the accepted steps of one tile: the exact gradient of what the solver computed.
///
/// Activations are kept up to a budget. Steps beyond it keep only their first state and are evaluated again. Pass the
/// tape to TileSolver::reset() as its observer, solve all pieces, and then call reverse().
class Tape : public StepObserver {
public:
    /// Forgets all steps, and keeps its memory. `budgetBytes` limits the activations. With `ends`, the depth at which
    /// each lane stops, reverse() also differentiates by those depths. The system, the tableau and `ends` are borrowed
    /// until reverse() has returned.
    void reset(DifferentiableSystem& system, const Tableau& tableau, size_t budgetBytes, const Depths* ends = nullptr);

    /// What each step takes beside its state and activations.
    static constexpr size_t bytesOfRecord() { return sizeof(Record); }

    Lanes* frames() override;
    void beginPiece(const Piece& piece) override;
    void observe(const Step& step, const Stepper& stepper) override;

    /// Turns the cotangent of the last state into that of the first, and adds to the system's gradient. `stateBar` has
    /// the system's stateRows(), and is changed in place. With `ends`, their cotangent is added to `endBar`. After a
    /// stop it returns early without a sign, and the results are meaningless.
    /// `entering` is called before the last step of each piece that has steps, with the piece's number from 0, and may
    /// add to `stateBar`.
    void reverse(
        Lanes* stateBar, Lanes& endBar, const std::stop_token& stop = {},
        FunctionRef<void(int piece)> entering = [](int) {});

private:
    struct Record {
        Step step;
        bool keptFrames = false;
        bool opensPiece = false;
        int piece = 0;
        Lanes startShare{};  ///< ∂start/∂end-of-solve
        Lanes lengthShare{}; ///< ∂length/∂end-of-solve
        Rows states;         ///< the first state, then the slopes if depths are differentiated
        Rows frames;
    };

    struct Reversal;

    Record& nextRecord();
    void noteShares(Record& record) const;
    /// It is `lastOfSegment` if no step of the same segment comes next on the way back.
    void reverseStep(const Record& record, bool lastOfSegment, Lanes* stateBar, Lanes& endBar);
    void sumCotangents(int stage, int stages, const Lanes& length, const Lanes* stateBar);

    DifferentiableSystem* system_ = nullptr;
    const Tableau* tableau_ = nullptr;
    const Depths* ends_ = nullptr;
    size_t framedRecords_ = 0;
    Piece piece_;
    bool pieceIsNew_ = false;
    int pieces_ = 0;
    std::deque<Record> records_; ///< unlike a vector, it needs no second copy to grow
    size_t used_ = 0;

    Reversal* reversal_ = nullptr;
};

} // namespace odescope
