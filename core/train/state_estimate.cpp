#include "core/train/state_estimate.h"

#include <Eigen/Dense>

namespace odescope {
namespace {

/// Each entry costs a solve, so of a large state only the last ones are refined. Those are the hidden ones.
constexpr int mostRefined = 8;
constexpr float nudge = 0.01F;
/// Holds an entry that the rows tell nothing of where it was guessed.
constexpr double ridge = 0.02;

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, mostRefined, mostRefined>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, mostRefined, 1>;

/// The Gauss-Newton step for the stretch at `sample` of the outcome, behind which stand its nudged copies.
Vector stepFor(const Record& record, const Stretch& stretch, const Outcome& outcome, int sample, int entries) {
    Matrix normal = ridge * Matrix::Identity(entries, entries);
    Vector pull = Vector::Zero(entries);
    Vector slopes(entries);
    for (int row = stretch.scoredFrom; row < stretch.rows; ++row)
        for (int c = 0; c < record.values.columns(); ++c) {
            const float seen = record.values(stretch.at(row), c);
            if (std::isnan(seen))
                continue;
            const float output = outcome.rowOutputs(outcome.firstRows[sample] + row, c);
            for (int e = 0; e < entries; ++e)
                slopes[e] = (outcome.rowOutputs(outcome.firstRows[sample + 1 + e] + row, c) - output) / nudge;
            for (int e = 0; e < entries; ++e) {
                pull[e] += slopes[e] * (seen - output);
                for (int other = 0; other <= e; ++other)
                    normal(e, other) += slopes[e] * slopes[other];
            }
        }
    return normal.llt().solve(pull);
}

} // namespace

void StateEstimator::guess(const Model& model, Samples& windows, const std::stop_token& stop) {
    const ModelSettings& settings = model.experiment.model;
    const Record& record = *windows.record;
    trials_.clearFor(windows);
    for (const Stretch& stretch : windows.stretches)
        trials_.add({stretch.first}, stretch.first);
    windows.starts = solver_.solve(model, trials_, {.keep = Keep::States, .stop = stop}).rowStates;

    const ModelSettings::Augmentation& lift = settings.augmentation;
    if (lift.kind == AugmentationKind::InputLayer && !lift.keepInput && settings.output.kind != OutputKind::Identity)
        return;
    const int velocities = settings.order.degree > 1 ? std::min(settings.higherOrderSize(), settings.inputs) : 0;
    for (int sample = 0; sample < windows.size(); ++sample) {
        const Stretch& stretch = windows.stretches[sample];
        std::ranges::copy(record.filled.row(stretch.first), windows.starts.row(sample).begin());
        const int next = stretch.at(1);
        for (int c = 0; c < velocities && next > stretch.first; ++c)
            windows.starts(sample, settings.positionSize() + c) =
                static_cast<float>((record.filled(next, c) - record.filled(stretch.first, c)) /
                                   (record.depths[next] - record.depths[stretch.first]));
    }
}

void StateEstimator::refine(const Model& model, Samples& windows, std::span<const int> chosen, Limits limits,
                            const std::stop_token& stop) {
    if (chosen.empty())
        return;
    const int entries = std::min(windows.starts.columns(), mostRefined);
    const int firstEntry = windows.starts.columns() - entries;
    trials_.clearFor(windows);
    for (const int sample : chosen)
        for (int e = -1; e < entries; ++e) {
            trials_.inputs.append(windows.inputs.row(sample));
            Stretch& stretch = trials_.stretches.emplace_back(windows.stretches[sample]);
            stretch.rows = std::min(stretch.rows, limits.rows);
            trials_.starts.append(windows.starts.row(sample));
            if (e >= 0)
                trials_.starts(trials_.size() - 1, firstEntry + e) += nudge;
        }
    const Outcome& outcome = solver_.solve(model, trials_, {.stop = stop});
    for (int i = 0; i < count(chosen); ++i) {
        const int trial = i * (1 + entries);
        const Vector step = stepFor(*windows.record, trials_.stretches[trial], outcome, trial, entries);
        const double share = std::min(1.0, limits.reach / step.lpNorm<Eigen::Infinity>());
        for (int e = 0; e < entries && step.allFinite(); ++e)
            windows.starts(chosen[i], firstEntry + e) += static_cast<float>(share * step[e]);
    }
}

} // namespace odescope
