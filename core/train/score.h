#pragma once

#include "core/base/function_ref.h"
#include "core/model/model.h"
#include "core/tasks/task.h"
#include "core/train/request.h"

#include <limits>

namespace odescope {

/// Stands for a figure that does not apply, or was not measured. It is NaN, so test for it with std::isnan().
inline constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// Means over the rows of one solve.
struct Score {
    double loss = noValue;        ///< the task's own, in the user's units
    double accuracy = noValue;    ///< from 0 to 1; classification only
    double nfe = noValue;         ///< evaluations of the field for one row
    double backwardNfe = noValue; ///< the adjoint only
    /// The mean over the classes among the rows of the share that is right. Files do not keep these last two.
    double balancedAccuracy = noValue;
    double penalty = 0; ///< the kinetic term, which `loss` leaves out
};

/// `labelAt` gives the true class, below `classes`, for the index of each guess.
double balancedAccuracyOf(std::span<const int> guesses, FunctionRef<int(int)> labelAt, int classes);

/// That a model with this score is no better than the constant guess; empty if it is better, or there is no such guess.
Message verdictAgainst(const Baseline& baseline, const Score& score);

/// Averages an outcome. `model`, `samples` and `rows` must be those of the solve that gave it. A row whose forward
/// solve failed makes the loss NaN, and counts as a wrong guess. Without rows, every figure is `noValue`.
Score scoreOf(const Model& model, const Samples& samples, const Outcome& outcome, std::span<const int> rows = {});

} // namespace odescope
