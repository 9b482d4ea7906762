#pragma once

#include "core/model/model.h"
#include "core/train/request.h"

#include <limits>

namespace odescope {

/// Stands for a figure that does not apply, or was not measured. It is NaN, so test for it with std::isnan().
inline constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// Means over the rows of one solve.
struct Score {
    double loss = noValue;        ///< in the user's units
    double accuracy = noValue;    ///< from 0 to 1; classification only
    double nfe = noValue;         ///< evaluations of the field for one row
    double backwardNfe = noValue; ///< the adjoint only
};

/// Averages an outcome. `model`, `samples` and `rows` must be those of the solve that gave it. A row whose forward
/// solve failed makes the loss NaN, and counts as a wrong guess. Without rows, every figure is `noValue`.
Score scoreOf(const Model& model, const Samples& samples, const Outcome& outcome, std::span<const int> rows = {});

} // namespace odescope
