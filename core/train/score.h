#pragma once

#include "core/model/model.h"
#include "core/train/request.h"

#include <limits>

namespace odescope {

/// Stands for a figure that does not apply, or was not measured.
inline constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// Means over the rows of one solve.
struct Score {
    double loss = noValue;
    double accuracy = noValue; ///< classification only
    double nfe = noValue;
    double backwardNfe = noValue; ///< the adjoint only
};

/// `rows` are those of the request that gave the outcome.
Score scoreOf(const Model& model, const Samples& samples, const Outcome& outcome, std::span<const int> rows = {});

} // namespace odescope
