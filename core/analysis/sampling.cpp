#include "core/analysis/sampling.h"

#include "core/data/places.h"
#include "core/train/pairing.h"

#include <numeric>

namespace odescope {
namespace {

int drawLabel(const Model& model, Random& random) {
    const std::vector<double>& shares = model.encoding.classShares;
    const int classes = model.experiment.model.outputs;
    if (!model.experiment.model.isConditional())
        return 0;
    // A class that had no rows when the model was made may have been drawn since.
    if (count(shares) != classes || std::ranges::min(shares) <= 0)
        return random.below(classes);
    double left = random.uniform();
    int label = 0;
    while (label + 1 < classes && (left -= shares[label]) >= 0)
        ++label;
    return label;
}

double meanToNearest(const Grid<float>& from, const Grid<float>& to, const Progress& progress) {
    double sum = 0;
    double points = 0;
    for (int i = 0; i < from.rows(); ++i) {
        progress.check();
        float least = std::numeric_limits<float>::infinity();
        for (int j = 0; j < to.rows(); ++j) {
            float square = 0;
            for (int d = 0; d < to.columns(); ++d)
                square += (from(i, d) - to(j, d)) * (from(i, d) - to(j, d));
            least = std::min(least, square);
        }
        sum += std::isfinite(least) ? std::sqrt(least) : 0;
        points += std::isfinite(least) ? 1 : 0;
    }
    return sum / points;
}

Samples solveDraws(BatchSolver& solver, const Model& model, const Draws& draws, const Progress& progress) {
    const ModelSettings& settings = model.experiment.model;
    Samples samples{{draws.count, settings.inputs}, {}, std::vector<int>(draws.count)};
    for (int row = 0; row < draws.count; ++row) {
        Random random(draws.seed, Stream::Sampling, draws.first + row);
        samples.labels[row] = draws.label ? *draws.label : drawLabel(model, random);
        drawNoise(settings.base, samples.labels[row], random, samples.inputs.row(row));
    }
    std::vector<int> rows(draws.count);
    std::iota(rows.begin(), rows.end(), 0);
    if (model.experiment.solver.adaptive())
        sortByPlace(rows, placesOf(samples));
    const Outcome& outcome = solver.solve(
        model, samples,
        {.rows = rows, .keep = Keep::States, .backFrom = &samples.inputs, .stop = progress.stop(), .statesOnly = true});
    progress.check();
    for (int i = 0; i < draws.count; ++i)
        for (int d = 0; d < settings.inputs; ++d)
            samples.inputs(rows[i], d) = outcome.status[i] == SolveStatus::Done ? outcome.states(i, d) : std::nanf("");
    return samples;
}

} // namespace

Samples drawSamples(BatchSolver& solver, const Model& model, const Draws& draws, const Progress& progress) {
    Samples samples = solveDraws(solver, model, draws, progress);
    std::vector<int> failed;
    for (int row = 0; row < draws.count; ++row)
        if (std::isnan(samples.inputs(row, 0)))
            failed.push_back(row);
    // Training never sees the farthest noise, so the field may blow up there. More failures are the model's fault.
    constexpr int rowsPerRedraw = 1000;
    if (count(failed) > 1 + draws.count / rowsPerRedraw)
        return samples;
    for (const int row : failed) {
        const Samples again =
            solveDraws(solver, model, {1, ~draws.seed, samples.labels[row], draws.first + row}, progress);
        std::ranges::copy(again.inputs.row(0), samples.inputs.row(row).begin());
    }
    return samples;
}

double nearestDistance(const Grid<float>& a, const Grid<float>& b, const Progress& progress) {
    return (meanToNearest(a, b, progress) + meanToNearest(b, a, progress)) / 2;
}

} // namespace odescope
