#pragma once

#include "core/analysis/model_analysis.h"

namespace odescope {

/// The model solved again at a much tighter tolerance, and back from there.
struct FlowCheck {
    double tolerance = 0;
    /// For each row: a class's probability, a value in the model's units, or a log-density.
    std::vector<double> asTrained;
    std::vector<double> exact;
    double loss = 0;
    double exactLoss = 0;
    double largestMove = 0;
    double changedLabels = 0; ///< as a share of the rows
    /// How far the solver, run backwards from its own last state, lands from the first; the median over rows.
    double roundTrip = 0;
    /// The fit is one of the solver's errors, and not of the flow.
    bool dependsOnSolver = false;
};

/// Of the analysis's paths(), or for images the first few of them.
FlowCheck checkFlow(ModelAnalysis& analysis);

/// How well a linear readout, fitted afresh at each depth, does on rows that it was not fitted on: accuracy, or for
/// regression the share of variance explained. Points are (s, score); there are none without labels or targets.
Polyline readoutByDepth(ModelAnalysis& analysis);

/// Where two of the given paths swap their order along the axis, as (s, coordinate).
std::vector<Point> crossings(const Paths& paths, std::span<const int> rows, const Axis& axis);

} // namespace odescope
