#include "core/base/thread_pool.h"
#include "core/train/batch_solver.h"
#include "core/train/score.h"
#include "tests/support/fixtures.h"

#include <limits>

using namespace odescope;

namespace {

/// A 1-D regression with the identity readout, whose field is one linear layer with these weights.
Model linearModel(std::vector<float> weights, const Names& assignments) {
    const Experiment base =
        test::experimentWith({"task=regression", "model.inputs=1", "model.outputs=1", "model.field.hidden=[]",
                              "model.output.kind=identity", "solver.rtol=1e-6", "solver.atol=1e-6"});
    return {test::experimentWith(assignments, base), {}, std::move(weights)};
}

Samples oneRow(float x, float y) {
    return {{1, 1, x}, {1, 1, y}, {}};
}

const Names gradientMethods{"training.gradient=backprop", "training.gradient=adjoint"};

} // namespace

/// The whole model against closed forms.
class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void zeroWeightsGiveTheIdentityAndFiniteGradients() {
        for (const std::string& method : gradientMethods) {
            const Model model = linearModel(std::vector<float>(25), {"model.field.hidden=[8]", method});
            for (const float x : {0.0F, 0.7F}) {
                const Outcome& outcome = solver_.solve(model, oneRow(x, 1), {.gradient = Gradient::OfLoss});
                QCOMPARE(outcome.outputs(0, 0), x);
                QVERIFY(std::ranges::all_of(outcome.gradient, [](float value) { return std::isfinite(value); }));
                VERIFY_NEAR(outcome.gradient.back(), 2 * (x - 1), 1e-5);
            }
        }
    }

    void anEmptySpanLeavesTheStartInEveryFrame() {
        for (const std::string method : {"solver.method=dopri5", "solver.method=rk4"}) {
            const std::array depths{0.0, 0.0, 0.5};
            const Outcome& outcome =
                solver_.solve(linearModel({1, 1}, {"model.depth.span=0", method}), oneRow(0.25, 0), {.depths = depths});
            QCOMPARE(outcome.outputs(0, 0), 0.25F);
            QCOMPARE(std::ranges::count(outcome.paths.values(), 0.25F), 3);
            QCOMPARE(outcome.nfe[0], 0);
        }
    }

    void runningLossesDependOnTheWeightsDirectlyToo() {
        // The target is z(1) itself, so all that is left is L = ∫ (θz)² ds.
        for (const std::string& method : gradientMethods) {
            const Model model = linearModel({1, 0}, {"training.kinetic=1", method});
            const Outcome& outcome = solver_.solve(model, oneRow(1, std::exp(1.0F)), {.gradient = Gradient::OfLoss});
            VERIFY_NEAR(outcome.gradient[0], 10.5836, 5e-4);
        }
    }

    void dataControlReachesTheInputGradient() {
        // With the target half below z(1), the loss has the slope 1 there.
        for (const std::string& method : gradientMethods) {
            const Model model = linearModel({-1, -1, 0}, {"model.data_control=true", method});
            const Outcome& outcome = solver_.solve(model, oneRow(1, -0.26424F - 0.5F),
                                                   {.gradient = Gradient::OfLoss, .inputGradient = true});
            VERIFY_NEAR(outcome.inputGradient(0, 0), -0.26424, 2e-5);
        }
    }

    void aRowDoesNotDependOnItsBatchMates() {
        for (const std::string& name : test::referenceCaseNames())
            for (const std::string method : {"solver.method=dopri5", "solver.method=rk4"}) {
                const test::Problem problem = test::referenceCase(name, {method});
                Samples samples = problem.samples();
                for (int copy = 0; samples.record && samples.size() < 7; ++copy)
                    samples.add(Stretch(samples.stretches[copy]), samples.stretches[copy].first);
                const std::array row{5};
                const Outcome alone = solver_.solve(problem.model, samples, {.rows = row});
                samples.inputs(0, 0) = std::numeric_limits<float>::quiet_NaN();
                samples.inputs(6, 0) = 1e30F;
                const Outcome& together = solver_.solve(problem.model, samples);
                QVERIFY(std::ranges::equal(together.outputs.row(5), alone.outputs.row(0)));
                QCOMPARE(together.nfe[5], alone.nfe[0]);
                QCOMPARE(together.status[0], SolveStatus::NotFinite);
            }
    }

    void picturesDoNotCountTowardsNfe() {
        const Model model = linearModel({1, 0}, {"solver.method=rk4", "solver.steps=10"});
        const std::array depths{0.15, 0.55};
        QCOMPARE(solver_.solve(model, oneRow(1, 0)).nfe[0], 40);
        QCOMPARE(solver_.solve(model, oneRow(1, 0), {.depths = depths}).nfe[0], 40);
        QCOMPARE(solver_.solve(model, oneRow(1, 0)).nfe[0], 40);
    }

    void pathsGoOnPastTheSpanAndBack() {
        const Model model =
            linearModel({1, 0, -2, 0}, {"model.depth_variance.kind=stacked", "model.depth_variance.segments=2"});
        VERIFY_NEAR(solver_.solve(model, oneRow(1, 0), {.keep = Keep::States, .until = 1.5}).states(0, 0),
                    std::exp(-1.5), 1e-5);
        const Grid<float> end(1, 1, std::exp(-0.5F));
        VERIFY_NEAR(solver_.solve(model, oneRow(0, 0), {.keep = Keep::States, .backFrom = &end}).states(0, 0), 1, 1e-5);
    }

    void regressionLossesAreInTheUsersUnits() {
        Model model = linearModel({0, 0}, {});
        model.encoding.targets = {{100}, {10}};
        const Outcome& outcome = solver_.solve(model, oneRow(1, 0.5), {.gradient = Gradient::OfLoss});
        VERIFY_NEAR(outcome.losses[0], 25, 1e-5);
        VERIFY_NEAR(outcome.gradient[1], 100, 1e-3);
    }

    void meaninglessCombinationsAreRefusedWithTheReason() {
        VERIFY_REFUSED(test::presetProblem("density-moons", {"model.augmentation.kind=zero"}), "change of variables");
        VERIFY_REFUSED(test::presetProblem("density-moons", {"model.order.degree=2"}), "model.order.degree");
        VERIFY_REFUSED(test::presetProblem("density-moons", {"model.depth.kind=adaptive"}), "invertible");
        VERIFY_REFUSED(test::presetProblem("density-moons", {"model.base.means=[[1, 2]]"}), "each of the 2 classes");
        VERIFY_REFUSED(test::presetProblem("annuli-second-order", {"model.order.dims=3"}), "the position has 2");
        VERIFY_REFUSED(test::presetProblem("annuli-plain", {"data.classes=3", "model.output.kind=identity"}),
                       "3 outputs");
        VERIFY_REFUSED(test::presetProblem("annuli-plain", {"task=regression"}), "numeric target");
        VERIFY_REFUSED(test::presetProblem("annuli-plain", {"model.field.hidden=[4096,4096,4096]"}), "limit");
    }

private:
    ThreadPool pool_{1};
    BatchSolver solver_{pool_};
};

QTEST_APPLESS_MAIN(ModelTest)
#include "model_test.moc"
