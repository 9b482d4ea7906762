#pragma once

#include "core/model/architecture.h"
#include "core/model/model.h"
#include "core/train/request.h"

namespace odescope {

/// One call of the batch solver, as all its tiles share it. Each tile writes only its own rows of the outcome.
struct Batch {
    const Model& model;
    const Architecture& architecture;
    std::span<const float> workingWeights;
    const Samples& samples;
    const Request& request;
    Outcome& outcome;
    size_t tapeBytes; ///< for each tile
    int mostSteps;    ///< see MemoryPlan
    /// Of series: the scored cells of all requested stretches, and their depth in all.
    double cells = 0;
    double duration = 0;

    bool differentiates() const { return request.gradient != Gradient::None; }
    bool usesAdjoint() const { return model.experiment.training.gradient == GradientMethod::Adjoint; }
    /// The row of `samples` that stands at this position of the request and of the outcome.
    int sampleAt(int position) const { return request.rows.empty() ? position : request.rows[position]; }
};

} // namespace odescope
