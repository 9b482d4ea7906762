#pragma once

#include "core/train/objective.h"

namespace odescope {

/// Fits the field at (1 − u) x + u ε, and at the depth u S, to (ε − x) / S, for pairs of a row x and noise ε. Its loss
/// is the mean square over the pairs and the entries. It solves nothing. The pool must outlive it.
std::unique_ptr<Objective> flowMatchingObjective(ThreadPool& pool);

} // namespace odescope
