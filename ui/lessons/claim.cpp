#include "ui/lessons/claim.h"

#include "core/analysis/diagnostics.h"
#include "core/base/errors.h"
#include "core/model/basis.h"
#include "ui/figures/composer.h"

#include <fmt/format.h>

#include <numeric>

namespace odescope {
namespace {

/// In the order of Measure.
constexpr std::array<std::string_view, 14> measureNames{"accuracy",
                                                        "loss",
                                                        "nfe",
                                                        "parameters",
                                                        "crossings",
                                                        "exact_loss",
                                                        "round_trip",
                                                        "readout_at_start",
                                                        "readout_at_end",
                                                        "depth_ratio",
                                                        "weight_change",
                                                        "straightness",
                                                        "sample_distance",
                                                        "two_step_distance"};

QString labelOf(Measure measure) {
    return std::array{Sketch::tr("accuracy"),   Sketch::tr("loss"),      Sketch::tr("NFE"),
                      Sketch::tr("parameters"), Sketch::tr("crossings"), Sketch::tr("exact loss"),
                      Sketch::tr("miss"),       Sketch::tr("readout"),   Sketch::tr("readout"),
                      Sketch::tr("ratio"),      Sketch::tr("change"),    Sketch::tr("straightness"),
                      Sketch::tr("distance"),   Sketch::tr("distance")}[static_cast<int>(measure)];
}

/// How far θ(s) strays from θ(0), relative to the size of θ(0).
double weightChange(ModelAnalysis& analysis) {
    const Part& field = analysis.field().architecture().field;
    const int size = field.net->parameterCount();
    const float* const sets = analysis.model().weights.data() + field.offset;
    const std::vector<float> first = setWeightsAt(analysis.settings(), 0);
    double largest = 0;
    for (int i = 1; i <= 16; ++i) {
        const std::vector<float> mix = setWeightsAt(analysis.settings(), analysis.settings().depth.span * i / 16);
        double change = 0;
        double norm = 0;
        for (int w = 0; w < size; ++w) {
            std::array<double, 2> values{};
            for (int set = 0; set < field.sets; ++set)
                values = {values[0] + first[set] * sets[set * size + w], values[1] + mix[set] * sets[set * size + w]};
            change += (values[1] - values[0]) * (values[1] - values[0]);
            norm += values[0] * values[0];
        }
        largest = std::max(largest, std::sqrt(change / norm));
    }
    return largest;
}

double measured(Measure measure, const Subject& subject, ModelAnalysis& analysis) {
    const Snapshot& snapshot = *subject.snapshot;
    switch (measure) {
    case Measure::Accuracy:
        return snapshot.test.accuracy;
    case Measure::Loss:
        return snapshot.test.loss;
    case Measure::Nfe:
        return snapshot.test.nfe;
    case Measure::Parameters:
        return count(snapshot.model.weights);
    case Measure::Crossings: {
        std::vector<int> rows(std::min(analysis.paths().size(), 30));
        std::iota(rows.begin(), rows.end(), 0);
        return count(crossings(analysis.paths(), rows, Axis::along(0, analysis.settings().stateSize())));
    }
    case Measure::ExactLoss:
        return checkFlow(analysis).exactLoss;
    case Measure::RoundTrip:
        return checkFlow(analysis).roundTrip;
    case Measure::ReadoutAtStart:
    case Measure::ReadoutAtEnd: {
        const Polyline scores = readoutByDepth(analysis);
        return scores.empty() ? noValue : (measure == Measure::ReadoutAtStart ? scores.front() : scores.back())[1];
    }
    case Measure::DepthRatio: {
        const std::vector<double>& stops = analysis.shownOutcome().stops;
        return stops.empty() ? noValue : std::ranges::max(stops) / std::ranges::min(stops);
    }
    case Measure::WeightChange:
        return weightChange(analysis);
    case Measure::Straightness:
        return straightness(analysis.task().hasBase ? analysis.samplePaths() : analysis.paths());
    case Measure::SampleDistance:
    case Measure::TwoStepDistance: {
        if (!analysis.task().hasBase)
            return noValue;
        const SampleQuality quality(analysis, 1000);
        return (measure == Measure::SampleDistance ? quality.byOwnSolver() : quality.byEuler(2)) / quality.ofData();
    }
    }
    return noValue;
}

} // namespace

Measure measureNamed(std::string_view name) {
    const auto* const found = std::ranges::find(measureNames, name);
    if (found == measureNames.end())
        throw InputError("There is no measure \"{:.60}\". They are {}.", name, fmt::join(measureNames, ", "));
    return static_cast<Measure>(found - measureNames.begin());
}

Verdict judge(const Claim& claim, const Stage& stage, Composer& composer, const std::stop_token& stop) {
    if (std::max(claim.run, claim.relativeTo.value_or(0)) >= count(stage.subjects))
        return {false, Sketch::tr("its runs are no longer side by side")};
    const auto of = [&](int run) {
        return measured(claim.measure, stage.subjects[run], composer.analysisOf(stage.subjects[run], stop));
    };
    const bool share = claim.measure == Measure::Accuracy || claim.measure == Measure::ReadoutAtStart ||
                       claim.measure == Measure::ReadoutAtEnd;
    const auto shown = share ? percent : brief;
    double value = of(claim.run);
    QString evidence = shown(value);
    if (claim.relativeTo) {
        const double other = of(*claim.relativeTo);
        evidence = Sketch::tr("%1 against %2").arg(evidence, shown(other));
        value /= other;
    }
    return {value >= claim.atLeast && value <= claim.atMost, labelOf(claim.measure) + u' ' + evidence};
}

} // namespace odescope
