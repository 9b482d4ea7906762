#include "core/analysis/diagnostics.h"

#include "core/analysis/sampling.h"
#include "core/base/random.h"
#include "core/train/score.h"

#include <Eigen/Cholesky>

#include <numeric>

namespace odescope {
namespace {

using Matrix = Eigen::MatrixXd;

constexpr int mostCheckedImages = 32;

/// Standardized, with a last column of ones.
Matrix featuresOf(const Grid<float>& states) {
    Matrix features = Matrix::Ones(states.rows(), states.columns() + 1);
    for (int c = 0; c < states.columns(); ++c) {
        for (int row = 0; row < states.rows(); ++row)
            features(row, c) = std::isfinite(states(row, c)) ? states(row, c) : 0;
        features.col(c).array() -= features.col(c).mean();
        features.col(c) /= features.col(c).norm() / std::sqrt(states.rows()) + 1e-6;
    }
    return features;
}

/// Features with the same inner products, and no more columns than rows. A ridge penalty does not tell the two apart,
/// so a readout of thousands of columns costs no more than one of a few hundred.
Matrix narrowed(const Matrix& features, const Progress& progress) {
    constexpr Eigen::Index columnsAtOnce = 256;
    if (features.cols() <= features.rows())
        return features;
    Matrix products = Matrix::Zero(features.rows(), features.rows());
    for (Eigen::Index first = 0; first < features.cols(); first += columnsAtOnce) {
        progress.check();
        products.selfadjointView<Eigen::Lower>().rankUpdate(
            features.middleCols(first, std::min(columnsAtOnce, features.cols() - first)));
    }
    // Rows that repeat would leave the products without a Cholesky factor.
    products.diagonal().array() += 1e-9 * products.diagonal().mean();
    return products.llt().matrixL();
}

/// Ridge regression, or softmax regression by Böhning's bound on the Hessian, with Nesterov's momentum.
Matrix fitReadout(const Matrix& x, const Matrix& y, double ridge, bool classes, const Progress& progress) {
    const Eigen::LDLT<Matrix> normal(x.transpose() * x + ridge * Matrix::Identity(x.cols(), x.cols()));
    progress.check();
    const Matrix inverse = normal.solve(x.transpose());
    Matrix weights = inverse * y;
    Matrix before = weights;
    for (int round = 0; classes && round < 40; ++round) {
        progress.check();
        const Matrix ahead = weights + round / (round + 3.0) * (weights - before);
        Matrix odds = x * ahead;
        odds = (odds.colwise() - odds.rowwise().maxCoeff()).array().exp().eval();
        before = weights;
        weights = ahead + 2 * inverse * (y - Matrix(odds.array().colwise() / odds.rowwise().sum().array()));
    }
    return weights;
}

} // namespace

FlowCheck checkFlow(ModelAnalysis& analysis) {
    const Samples& samples = analysis.task().runsInTime ? analysis.shown() : analysis.paths().samples;
    const TaskLogic& task = analysis.task();
    const bool images = analysis.settings().takesImages();
    std::vector<int> rows(images ? std::min(samples.size(), mostCheckedImages) : samples.size());
    std::iota(rows.begin(), rows.end(), 0);
    const std::array start{0.0};
    const Outcome trained = analysis.solve(samples, {.rows = rows, .depths = start, .keep = Keep::States});
    const double tolerance = images ? 1e-5 : 2e-7;
    const SolverSettings tight{.rtol = tolerance, .atol = tolerance, .maxSteps = 20'000};
    const Outcome exact = analysis.solve(samples, {.rows = rows}, &tight);
    // Series are not solved backwards.
    const Grid<float> returned =
        samples.record
            ? Grid<float>()
            : analysis.solve(samples, {.rows = rows, .keep = Keep::States, .backFrom = &trained.states}).states;

    FlowCheck check{.tolerance = tolerance,
                    .loss = scoreOf(analysis.model(), samples, trained).loss,
                    .exactLoss = scoreOf(analysis.model(), samples, exact).loss};
    std::vector<double> misses;
    for (const int row : rows) {
        const int label = samples.labels.empty() ? 0 : samples.labels[row];
        check.asTrained.push_back(task.headline(trained.outputs.row(row), label));
        check.exact.push_back(task.headline(exact.outputs.row(row), label));
        check.largestMove = std::max(check.largestMove, std::abs(check.exact.back() - check.asTrained.back()));
        if (task.guess(exact.outputs.row(row)) != task.guess(trained.outputs.row(row)))
            check.changedLabels += 1.0 / count(rows);
        double miss = 0;
        for (int d = 0; d < returned.columns(); ++d)
            miss = std::hypot(miss, returned(row, d) - trained.paths(row, d));
        miss /= std::sqrt(analysis.settings().pixels());
        misses.push_back(std::isnan(miss) ? std::numeric_limits<double>::infinity() : miss);
    }
    if (misses.empty())
        return check;
    std::ranges::sort(misses);
    check.roundTrip = misses[misses.size() / 2];
    const double allowed = task.lossTolerance(check.loss, analysis.model().encoding);
    check.dependsOnSolver = check.changedLabels > 0.01 || !(std::abs(check.exactLoss - check.loss) <= allowed);
    return check;
}

Polyline readoutByDepth(ModelAnalysis& analysis) {
    const Paths& paths = analysis.paths();
    const bool classes = analysis.task().predictsClass();
    if (paths.size() < 8 || !analysis.task().predictsAnswers())
        return {};
    Matrix answers = Matrix::Zero(paths.size(), analysis.settings().outputs);
    for (int row = 0; row < paths.size(); ++row)
        for (int c = 0; c < answers.cols(); ++c)
            answers(row, c) = classes ? (paths.samples.labels[row] == c ? 1.0F : 0.0F) : paths.samples.targets(row, c);
    const Split split = splitByPlace(
        {{.classes = analysis.dataset().names.classes}, {paths.size(), 1}, {}, paths.samples.labels}, 0.3, 0);
    if (split.test.empty())
        return {};
    const Matrix truth = answers(split.test, Eigen::all);

    Polyline scores;
    constexpr int depths = 10;
    for (int i = 0; i <= depths; ++i) {
        const double s = analysis.extent() * i / depths;
        const Matrix wide = featuresOf(paths.statesAt(s));
        // With about as many features as rows, a weak ridge would fit the noise.
        const double ridge =
            4 * wide.cols() > count(split.train) && wide.cols() > 16 ? 0.1 * static_cast<double>(wide.cols()) : 1e-2;
        const Matrix features = narrowed(wide, analysis.progress());
        const Matrix guess = features(split.test, Eigen::all) * fitReadout(features(split.train, Eigen::all),
                                                                           answers(split.train, Eigen::all), ridge,
                                                                           classes, analysis.progress());
        std::vector<int> guesses(guess.rows());
        for (int row = 0; row < guess.rows(); ++row)
            guess.row(row).maxCoeff(&guesses[row]);
        const auto labelAt = [&](int row) { return paths.samples.labels[split.test[row]]; };
        const double variance = (truth.rowwise() - truth.colwise().mean()).squaredNorm();
        scores.push_back({s, classes ? balancedAccuracyOf(guesses, labelAt, analysis.settings().outputs)
                                     : std::max(0.0, 1 - (guess - truth).squaredNorm() / std::max(variance, 1e-12))});
    }
    return scores;
}

std::vector<Point> crossings(const Paths& paths, std::span<const int> rows, const Axis& axis) {
    Grid<double> heights(count(rows), count(paths.depths));
    for (int i = 0; i < count(rows); ++i)
        for (int frame = 0; frame < heights.columns(); ++frame)
            heights(i, frame) = axis.of(paths.state(rows[i], frame));

    std::vector<Point> found;
    for (int a = 0; a < count(rows); ++a)
        for (int b = 0; b < a; ++b) {
            const double stop = std::min(paths.outcome.stops[rows[a]], paths.outcome.stops[rows[b]]);
            // Paths that a contracting flow has merged swap by the solver's tolerance, which nobody can see.
            constexpr double visible = 5e-3;
            int apart = -1;
            const auto gap = [&](int frame) { return heights(a, frame) - heights(b, frame); };
            for (int frame = 0;
                 frame < heights.columns() && (paths.overruns || paths.depths[frame] <= stop * (1 + 1e-9)); ++frame) {
                if (!(std::abs(gap(frame)) > visible))
                    continue;
                if (apart >= 0 && gap(apart) * gap(frame) < 0) {
                    const double t = gap(apart) / (gap(apart) - gap(frame));
                    found.push_back({std::lerp(paths.depths[apart], paths.depths[frame], t),
                                     std::lerp(heights(a, apart), heights(a, frame), t)});
                }
                apart = frame;
            }
        }
    return found;
}

double straightness(const Paths& paths) {
    const auto distance = [](std::span<const float> a, std::span<const float> b) {
        return std::sqrt(std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                            [](float x, float y) { return (x - y) * (x - y); }));
    };
    double chords = 0;
    double lengths = 0;
    for (int row = 0; row < paths.size(); ++row) {
        if (paths.outcome.status[row] != SolveStatus::Done)
            continue;
        chords += distance(paths.state(row, 0), paths.state(row, count(paths.depths) - 1));
        for (int frame = 1; frame < count(paths.depths); ++frame)
            lengths += distance(paths.state(row, frame - 1), paths.state(row, frame));
    }
    return chords / lengths;
}

SampleQuality::SampleQuality(ModelAnalysis& analysis, int mostRows) : analysis_(analysis) {
    // The rows are dealt into two halves at random, since their order may be that of the classes.
    const Grid<float> all = analysis.scoredRows(2 * mostRows).inputs;
    std::vector<int> order(all.rows());
    std::iota(order.begin(), order.end(), 0);
    Random(0).shuffle(order);
    const size_t half = order.size() / 2;
    rows_ = all.pick(std::span(order).first(half));
    others_ = all.pick(std::span(order).last(half));
}

double SampleQuality::byEuler(int steps) const {
    const SolverSettings euler{.method = Method::Euler, .steps = steps};
    return nearestDistance(analysis_.drawSamples(rows_.rows(), &euler).inputs, rows_, analysis_.progress());
}

double SampleQuality::byOwnSolver() const {
    return nearestDistance(analysis_.drawSamples(rows_.rows()).inputs, rows_, analysis_.progress());
}

double SampleQuality::ofData() const {
    return nearestDistance(others_, rows_, analysis_.progress());
}

} // namespace odescope
