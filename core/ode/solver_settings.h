#pragma once

#include "core/base/message.h"
#include "core/ode/tableau.h"

namespace odescope {

/// Who shares an adaptive step size. With `Sample` each sample has its own steps, and never depends on the others. With
/// `Batch` all take the same steps, as in published NFE figures.
enum class Control { Sample, Batch };

/// The keys `solver.*`. An adaptive method accepts a step if the root mean square over the state of error / (atol +
/// rtol · |z|) is at most 1. A fixed method uses only `steps`.
struct SolverSettings {
    Method method = Method::Dopri5;
    Control control = Control::Sample;
    double rtol = 1e-4;
    double atol = 1e-4;
    int steps = 10;      ///< equal steps in each segment, for a fixed method
    int maxSteps = 5000; ///< attempts in one segment, after which an adaptive method gives up

    bool adaptive() const { return tableauOf(method).adaptive; }
    /// Whether all samples take their steps together, under one error norm.
    bool pooled() const { return adaptive() && control == Control::Batch; }
    bool operator==(const SolverSettings&) const = default;
};

/// Why the solve of one sample ended.
enum class SolveStatus : unsigned char {
    Done,           ///< it reached its end; all others are failures
    NotFinite,      ///< a value became infinite or NaN
    StepTooSmall,   ///< the step shrank to nothing, as where a solution blows up
    TooManySteps,   ///< it used up `solver.max_steps`
    TapeFull,       ///< it took more steps than backprop has memory for
    AdjointDrifted, ///< the adjoint's backward solve missed the forward path
    Cancelled       ///< a stop was requested
};

/// A sentence, such as "A value stopped being finite."
Message describe(SolveStatus status);

} // namespace odescope
