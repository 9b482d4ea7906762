#include "core/analysis/sampling.h"
#include "core/base/thread_pool.h"
#include "core/export/sample_export.h"
#include "core/run/training_job.h"
#include "core/train/assignment.h"
#include "core/train/flow_matching.h"
#include "core/train/pairing.h"
#include "tests/support/fixtures.h"

#include <numeric>

using namespace odescope;

namespace {

test::Problem smallProblem(Names assignments) {
    assignments.insert(assignments.begin(),
                       {"data.samples=300", "model.field.hidden=[7,5]", "training.batch=75", "training.steps=30"});
    return test::presetProblem("matching-spirals", assignments);
}

double shareOnDarkSquares(const Model& model, const Dataset& board, ThreadPool& pool) {
    // Which squares are dark is read off the data.
    const auto parity = [](double x, double y) { return static_cast<int>(std::floor(x) + std::floor(y) + 8) % 2; };
    BatchSolver solver(pool);
    const Grid<float> samples = drawSamples(solver, model, {20'000}).inputs;
    int dark = 0;
    for (int row = 0; row < samples.rows(); ++row)
        if (std::max(std::abs(samples(row, 0)), std::abs(samples(row, 1))) < 2 &&
            parity(samples(row, 0), samples(row, 1)) == parity(board.inputs(0, 0), board.inputs(0, 1)))
            ++dark;
    return static_cast<double>(dark) / samples.rows();
}

} // namespace

class GenerationTest : public QObject {
    Q_OBJECT

private slots:
    void gradientMatchesFiniteDifferences() {
        for (const char* variance : {"concat", "galerkin", "stacked"})
            for (const char* coupling : {"independent", "optimal"}) {
                auto [model, dataset] =
                    smallProblem({fmt::format("model.depth_variance.kind={}", variance),
                                  fmt::format("training.coupling={}", coupling), "model.depth.span=1.5"});
                const TrainingData data(model, dataset);
                const auto objective = flowMatchingObjective(pool_);
                const auto descend = [&](const Model& at) {
                    return objective->descentOn(at, data, std::span(data.split.train).first(75), 3, {});
                };
                const std::span<const float> found = descend(model).gradient;
                const std::vector<float> gradient(found.begin(), found.end());
                double error = 0;
                double norm = 0;
                for (size_t i = 0; i < gradient.size(); ++i) {
                    constexpr float nudge = 0.02F;
                    Model moved = model;
                    moved.weights[i] += nudge;
                    const double above = descend(moved).report.score.loss;
                    moved.weights[i] -= 2 * nudge;
                    const double slope = (above - descend(moved).report.score.loss) / (2 * nudge);
                    error = std::hypot(error, slope - gradient[i]);
                    norm = std::hypot(norm, slope);
                }
                VERIFY_BELOW(error / norm, 2e-3);
            }
    }

    void anyNumberOfThreadsGivesTheSameBits() {
        for (const char* coupling : {"training.coupling=independent", "training.coupling=optimal"}) {
            const auto [model, dataset] = smallProblem({coupling, "training.batch=200"});
            ThreadPool one(1);
            ThreadPool three(3);
            const Model trained = trainToEnd(model, dataset, one).model;
            QVERIFY(trained.weights != model.weights);
            QVERIFY(trained.weights == trainToEnd(model, dataset, three).model.weights);
        }
    }

    void assignmentIsTheBestOfAllPermutations() {
        Random random(1);
        for (int trial = 0; trial < 70; ++trial) {
            const int size = 1 + trial % 7;
            Grid<float> starts(size, 1 + trial % 3);
            Grid<float> ends = starts;
            drawNoise({}, 0, random, starts.values());
            drawNoise({}, 0, random, ends.values());
            std::vector<int> rows(size);
            std::iota(rows.begin(), rows.end(), 0);
            const auto costOf = [&](const std::vector<int>& partners) {
                double cost = 0;
                for (int row = 0; row < size; ++row)
                    for (int d = 0; d < starts.columns(); ++d)
                        cost += std::pow(starts(row, d) - ends(partners[row], d), 2);
                return cost;
            };
            std::vector<int> assigned = rows;
            assignOptimally(starts, rows, ends, assigned);
            QVERIFY(std::ranges::is_permutation(assigned, rows));
            double best = costOf(rows);
            while (std::ranges::next_permutation(rows).found)
                best = std::min(best, costOf(rows));
            VERIFY_NEAR(costOf(assigned), best, 1e-4);
        }
    }

    void optimalPairsKeepToTheirClass() {
        const auto [model, dataset] = smallProblem({"training.coupling=optimal", "model.base.means=[[-50,0],[50,0]]"});
        const Samples samples = model.encoding.encode(dataset);
        std::vector<int> rows(samples.size());
        std::iota(rows.begin(), rows.end(), 0);
        Random random(2);
        Pairing pairing;
        pairing.draw(model, samples, rows, 201, random);
        for (int part = 0; part < pairing.parts(); ++part)
            pairing.finish(part);
        for (int pair = 0; pair < 201; ++pair)
            QCOMPARE(pairing.noise(pair)[0] > 0, pairing.label(pair) == 1);
    }

    void samplesOfAConstantFieldAreShiftedNoise() {
        const Experiment experiment = test::experimentWith(
            {"task=density", "model.inputs=1", "model.outputs=1", "model.field.hidden=[]", "model.base.std=2"});
        const Model model{experiment, {}, {0, 3}};
        BatchSolver solver(pool_);
        const Grid<float> samples = drawSamples(solver, model, {40'000, 5}).inputs;
        double mean = 0;
        double spread = 0;
        for (const float value : samples.values()) {
            mean += value / 40'000.0;
            spread += (value + 3) * (value + 3) / 40'000.0;
        }
        VERIFY_NEAR(mean, -3, 0.04);
        VERIFY_NEAR(std::sqrt(spread), 2, 0.03);
        QCOMPARE(drawSamples(solver, model, {1, 5, {}, 777}).inputs(0, 0), samples(777, 0));
    }

    void aRareDrawThatBlowsUpIsDrawnAgain() {
        // z' = -w relu(z - edge) rests below the edge, and leaves all numbers behind when solved back from above it.
        const Experiment experiment = test::experimentWith({"task=density", "model.inputs=1", "model.outputs=1",
                                                            "model.field.hidden=[1]", "model.field.activation=relu"});
        const auto failures = [&](float edge) {
            BatchSolver solver(pool_);
            const Samples samples = drawSamples(solver, {experiment, {}, {1, -edge, -1000, 0}}, {20'000});
            return std::ranges::count_if(samples.inputs.values(), [](float value) { return std::isnan(value); });
        };
        QCOMPARE(failures(3.4F), 0);
        VERIFY_NEAR(static_cast<double>(failures(2)), 455, 70);
    }

    void onlyADensityIsSampled() {
        VERIFY_REFUSED(writeSamples(test::presetProblem("annuli-zero").model, {3}, [](std::string_view) {}), "densit");
    }

    void samplesLandOnTheDarkSquares() {
        const auto [model, board] = test::presetProblem("matching-checkerboard");
        VERIFY_BELOW(0.9, shareOnDarkSquares(trainToEnd(model, board, pool_).model, board, pool_));
    }

    void twoStepsSufficeAfterOptimalPairing() {
        const auto [model, board] = test::presetProblem("matching-optimal");
        Model trained = trainToEnd(model, board, pool_).model;
        VERIFY_BELOW(0.9, shareOnDarkSquares(trained, board, pool_));
        trained.experiment.solver = {.method = Method::Euler, .steps = 2};
        VERIFY_BELOW(0.8, shareOnDarkSquares(trained, board, pool_));
    }

private:
    ThreadPool pool_{2};
};

QTEST_GUILESS_MAIN(GenerationTest)
#include "generation_test.moc"
