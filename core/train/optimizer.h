#pragma once

#include "core/config/experiment.h"

#include <span>

namespace odescope {

/// With the weights, all that training needs to go on with the same bits. The default is a fresh start.
struct OptimizerState {
    int step = 0;      ///< the updates made so far
    int adamSteps = 0; ///< since the moments were last empty
    /// Adam's two moments, laid out as the weights. They are empty until its first step; SGD leaves them alone.
    std::vector<float> firstMoment;
    std::vector<float> secondMoment;
    bool operator==(const OptimizerState&) const = default;
};

/// The learning rate of the step with this index, from 0. The cosine starts again after every `training.steps`.
double learningRateAt(const TrainingSettings& training, int step);

/// Updates `weights` and `state` in place, by one step with PyTorch's formulas and constants. `gradient` has the size
/// of `weights`, and is clipped to the norm `training.clip` before weight decay is applied.
///
/// Returns false if the gradient is not finite, and has then changed nothing. It also returns false if the new weights
/// or moments are not finite; the caller must then restore both arguments from a copy.
bool optimize(const TrainingSettings& training, std::span<const float> gradient, std::span<float> weights,
              OptimizerState& state);

} // namespace odescope
