#pragma once

#include "core/base/progress.h"
#include "core/train/batch_solver.h"

namespace odescope {

struct Draws {
    int count = 0;
    std::uint64_t seed = 0;
    /// Of a conditional density, the one class to draw from. Otherwise they come by their shares.
    std::optional<int> label = {};
    int first = 0; ///< a draw depends on the seed and its own number alone
};

/// Samples of a density in the model's units, with their labels, by solving backwards from its base. One whose solve
/// failed is drawn once more if such are rare, and is otherwise NaN. Throws Cancelled.
Samples drawSamples(BatchSolver& solver, const Model& model, const Draws& draws, const Progress& progress = {});

/// The mean distance from a point of either set to the nearest of the other. Points that are not finite are left out.
double nearestDistance(const Grid<float>& a, const Grid<float>& b, const Progress& progress = {});

} // namespace odescope
