#pragma once

#include "core/model/model.h"

namespace odescope::test {

/// The mean loss, from a second and deliberately plain implementation of the model: one sample at a time, in double,
/// with the trace by differences. It takes the model's own fixed steps, or with `converged` very many small ones.
double referenceLoss(const Model& model, const std::vector<double>& weights, const Samples& samples, bool converged);

} // namespace odescope::test
