#pragma once

#include "ui/figures/stage.h"

namespace odescope {

class Composer;

enum class Measure {
    Accuracy,
    Loss,
    Nfe,
    Parameters,
    Crossings,
    ExactLoss,
    RoundTrip,
    ReadoutAtStart,
    ReadoutAtEnd,
    DepthRatio,
    WeightChange,
    Straightness,
    SampleDistance,
    TwoStepDistance
};

/// A statement about a measure of one run, or about its ratio to that of another.
struct Claim {
    QString text;
    Measure measure = Measure::Accuracy;
    int run = 0;
    std::optional<int> relativeTo;
    double atLeast = -std::numeric_limits<double>::infinity();
    double atMost = std::numeric_limits<double>::infinity();
};

struct Verdict {
    bool holds = false;
    QString evidence; ///< the measured values, for people
};

/// Throws InputError with the names that exist.
Measure measureNamed(std::string_view name);

/// May solve, so it belongs in the figure queue.
Verdict judge(const Claim& claim, const Stage& stage, Composer& composer, const std::stop_token& stop = {});

} // namespace odescope
