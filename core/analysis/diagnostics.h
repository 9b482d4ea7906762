#pragma once

#include "core/analysis/model_analysis.h"

namespace odescope {

/// The model solved again at a much tighter tolerance, and back from there.
struct FlowCheck {
    double tolerance = 0; ///< of the tight solve, both relative and absolute
    /// For each row: a class's probability, a value in the model's units, or a log-density.
    std::vector<double> asTrained;
    std::vector<double> exact; ///< the same under the tight solve
    double loss = 0;
    double exactLoss = 0;
    double largestMove = 0;   ///< the largest difference between `asTrained` and `exact`
    double changedLabels = 0; ///< as a share of the rows
    /// How far the solver, run backwards from its own last state, lands from the first; the median over rows.
    double roundTrip = 0;
    /// The model has fitted its solver's errors: the tight solve changes over 1% of the labels, or moves the loss by
    /// more than the task allows.
    bool dependsOnSolver = false;
};

/// Checks the rows of the analysis's paths(), or for images the first 32. It takes three solves, and throws Cancelled
/// if the analysis is stopped.
FlowCheck checkFlow(ModelAnalysis& analysis);

/// How well a linear readout, fitted afresh at each depth, does on rows that it was not fitted on: balanced accuracy,
/// or for regression the share of variance explained. Points are (s, score); there are none without labels or targets.
/// Nor are there any with fewer than eight paths. Throws Cancelled if the analysis is stopped.
Polyline readoutByDepth(ModelAnalysis& analysis);

/// Where two of the given paths swap their order along the axis, as (s, coordinate). `rows` index the paths. A swap
/// counts only if the two are more than 0.005 apart both before and after it.
std::vector<Point> crossings(const Paths& paths, std::span<const int> rows, const Axis& axis);

/// How straight the paths are: the distance between their ends over their length, both summed. It is 1 for straight
/// lines.
double straightness(const Paths& paths);

/// The nearestDistance() between samples of a density and as many held-out rows, in the model's units.
class SampleQuality {
public:
    /// The analysis must outlive it. Every call throws Cancelled if that is stopped.
    SampleQuality(ModelAnalysis& analysis, int mostRows);

    bool empty() const { return rows_.empty(); }
    /// Of samples by so many Euler steps in each segment.
    double byEuler(int steps) const;
    double byOwnSolver() const;
    /// Of other rows of the data, which no model can beat but by chance.
    double ofData() const;

private:
    ModelAnalysis& analysis_;
    Grid<float> rows_;
    Grid<float> others_;
};

} // namespace odescope
