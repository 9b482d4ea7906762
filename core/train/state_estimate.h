#pragma once

#include "core/train/batch_solver.h"

namespace odescope {

/// Finds the states in which stretches begin: the hidden parts too, and without the noise of their first row. It keeps
/// its memory between calls. The solver must outlive it, and its last outcome is overwritten.
class StateEstimator {
public:
    explicit StateEstimator(BatchSolver& solver) : solver_(solver) {}

    /// Fills `windows.starts` from the rows alone: h_x of each stretch's own first row, with velocities by differences.
    void guess(const Model& model, Samples& windows, const std::stop_token& stop = {});
    struct Limits {
        int rows;     ///< only so many rows of a stretch are used
        double reach; ///< no entry moves farther
    };
    /// Moves the starts of the `chosen` samples by one Gauss-Newton step, towards those from which the model best
    /// follows the scored rows. A start whose solve fails stays as it is.
    void refine(const Model& model, Samples& windows, std::span<const int> chosen, Limits limits,
                const std::stop_token& stop = {});

private:
    BatchSolver& solver_;
    Samples trials_;
};

} // namespace odescope
