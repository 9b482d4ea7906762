#pragma once

#include "core/config/experiment.h"

#include <span>

namespace odescope {

/// With the weights, all that training needs to go on with the same bits.
struct OptimizerState {
    int step = 0;
    int adamSteps = 0; ///< since the moments were last empty
    std::vector<float> firstMoment;
    std::vector<float> secondMoment;
    bool operator==(const OptimizerState&) const = default;
};

/// The learning rate of the step with this index. The cosine starts again after every `training.steps`.
double learningRateAt(const TrainingSettings& training, int step);

/// One step with PyTorch's formulas and constants. Returns false if the gradient or the new weights are not finite.
bool optimize(const TrainingSettings& training, std::span<const float> gradient, std::span<float> weights,
              OptimizerState& state);

} // namespace odescope
