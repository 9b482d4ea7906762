#pragma once

#include "core/ode/tile_solver.h"

#include <vector>

namespace odescope {

/// A bounded number of states along a forward solve. A contracting flow is unstable in reverse, so the adjoint
/// restarts its backward solve from them.
class Checkpoints : public StepObserver {
public:
    struct Checkpoint {
        int segment = 0;
        bool opensPiece = false;
        int piece = 0; ///< of the forward solve, from 0
        int steps = 0; ///< from here to the next checkpoint
        Depths depth{};
        Rows state;
    };
    /// The checkpoints that are kept, beside one for each piece. When they are used up, their spacing doubles.
    static constexpr int capacity = 64;

    void reset();
    void beginPiece(const Piece& piece) override;
    void observe(const Step& step, const Stepper& stepper) override;

    int size() const { return used_; }
    /// In the order of the forward solve. The reference lasts until the next step is observed.
    const Checkpoint& operator[](int index) const { return kept_[index]; }

private:
    void thin();

    std::vector<Checkpoint> kept_;
    int used_ = 0;
    int pieces_ = 0;
    int stride_ = 1;
    bool pieceIsNew_ = false;
};

} // namespace odescope
