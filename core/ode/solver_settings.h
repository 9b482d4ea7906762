#pragma once

#include "core/base/message.h"
#include "core/ode/tableau.h"

namespace odescope {

enum class Control { Sample, Batch };

struct SolverSettings {
    Method method = Method::Dopri5;
    Control control = Control::Sample;
    double rtol = 1e-4;
    double atol = 1e-4;
    int steps = 10;
    int maxSteps = 5000;

    bool adaptive() const { return tableauOf(method).adaptive; }
    /// Whether all samples take their steps together, under one error norm.
    bool pooled() const { return adaptive() && control == Control::Batch; }
    bool operator==(const SolverSettings&) const = default;
};

/// Why the solve of one sample ended.
enum class SolveStatus : unsigned char {
    Done,
    NotFinite,
    StepTooSmall,
    TooManySteps,
    TapeFull,
    AdjointDrifted,
    Cancelled
};

/// A sentence, such as "A value stopped being finite."
Message describe(SolveStatus status);

} // namespace odescope
