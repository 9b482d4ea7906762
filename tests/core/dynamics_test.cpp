#include "core/analysis/fixed_points.h"
#include "core/analysis/forecast.h"
#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/workspace_file.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

using namespace odescope;

namespace {

using Motion = std::function<std::vector<double>(double t)>;

Dataset recordOf(const Motion& motion, int rows, double duration, double noise) {
    Dataset dataset{defaultNames(count(motion(0)), 0, 0)};
    dataset.names.time = "t";
    Random random(3);
    for (int row = 0; row < rows; ++row) {
        std::vector<double> values = motion(dataset.timeline.times.emplace_back(duration * row / (rows - 1)));
        for (double& value : values)
            value += noise * random.normal();
        dataset.inputs.append(values);
    }
    dataset.timeline.close({});
    return dataset;
}

Model startFor(const Dataset& record, const Names& assignments = {}) {
    return startingModel(openSource("record.csv", assignments), record);
}

/// z' = A z + b, without any scaling.
Model linearModel(const std::vector<float>& weights, const Names& more = {}) {
    const Names settings{
        "task=dynamics",    "model.inputs=2",  "model.outputs=2", "model.field.hidden=[]", "model.output.kind=identity",
        "solver.rtol=1e-6", "solver.atol=1e-6"};
    return {test::experimentWith(more, test::experimentWith(settings)), {}, weights};
}

} // namespace

class DynamicsTest : public QObject {
    Q_OBJECT

private slots:
    void aLongRecordIsFollowedFromItsFirstRow() {
        const Motion spiral = [](double t) {
            return std::vector{3 + std::exp(-0.05 * t) * std::cos(2 * t), 100 * std::exp(-0.05 * t) * std::sin(2 * t)};
        };
        const Dataset record = recordOf(spiral, 300, 20, 0.01);
        const Model start = startFor(record);
        QCOMPARE(start.experiment.model.order.degree, 1);
        const TrainingResult result = trainToEnd(start, record, pool_);
        VERIFY_BELOW(result.test.loss, 0.05 * result.baseline.loss);
    }

    void aRecordThatCrossesItselfGetsSecondOrderAndNoOtherDoes() {
        const auto degreeFor = [](const Motion& motion, double noise) {
            return startFor(recordOf(motion, 120, 10, noise)).experiment.model.order.degree;
        };
        for (const double noise : {0.0, 0.02}) {
            QCOMPARE(degreeFor([](double t) { return std::vector{std::cos(t)}; }, noise), 2);
            QCOMPARE(degreeFor([](double t) { return std::vector{std::cos(t), std::sin(2 * t)}; }, noise), 2);
            QCOMPARE(degreeFor([](double t) { return std::vector{std::exp(-3 * t)}; }, noise), 1);
            QCOMPARE(degreeFor([](double t) { return std::vector{std::cos(7 * t), std::sin(7 * t)}; }, noise), 1);
        }
    }

    void newStartsAndNewForcingsArePredicted() {
        for (const auto& [preset, score] :
             {std::pair("dynamics-pendulum", 0.98), std::pair("dynamics-duffing", 0.95)}) {
            const test::Problem problem = test::presetProblem(preset, {"data.starts=60"});
            const TrainingResult result = trainToEnd(problem.model, problem.dataset, pool_);
            VERIFY_BELOW(result.test.loss, (1 - score) * result.baseline.loss);
        }
    }

    void theThreadsAndAPauseChangeNoBit() {
        const test::Problem problem =
            test::presetProblem("dynamics-pendulum", {"data.inputs=angle", "training.steps=40"});
        ThreadPool one(1);
        std::stop_source stop;
        TrainingOptions rest;
        Model paused;
        trainToEnd(problem.model, problem.dataset, one,
                   {.stop = stop.get_token(),
                    .onStep = [&](const MetricsRow& row) { row.step == 25 && stop.request_stop(); },
                    .onCheckpoint =
                        [&](const Model& model, const TrainingPast& past) {
                            paused = parseModel(serializeModel(model));
                            rest.past = past;
                        }});
        QCOMPARE(rest.past.optimizer.step, 25);
        QVERIFY(trainToEnd(paused, problem.dataset, one, rest).model.weights ==
                trainToEnd(problem.model, problem.dataset, pool_).model.weights);
    }

    void aForecastFindsTheHiddenVelocityAndIsNotMisledByTheLastRow() {
        // q'' = -q, of which only q is seen.
        const Model model = linearModel({-1, 0, 0}, {"model.inputs=1", "model.outputs=1", "model.order.degree=2"});
        Dataset record = recordOf([](double t) { return std::vector{2 * std::sin(t + 1)}; }, 200, 20, 0.05);
        record.inputs(199, 0) += 0.15;
        const Samples onward = continuationOf(solver_, model, model.encoding.encode(record), {{21, 26}});
        const Grid<float>& outputs = solver_.solve(model, onward).rowOutputs;
        VERIFY_NEAR(outputs(0, 0), 2 * std::sin(21), 0.03);
        VERIFY_NEAR(outputs(2, 0), 2 * std::sin(27), 0.03);
    }

    void aForecastTakesTheForcingsOfLaterRowsAndThenHoldsThem() {
        // x' = u
        const Model model = linearModel({0, 1, 0}, {"model.inputs=1", "model.outputs=1", "model.forcings=1"});
        Dataset record = recordOf([](double t) { return std::vector{t <= 3 ? 5 : std::nan("")}; }, 6, 5, 0);
        record.timeline.forcings.assign(6, 1);
        record.timeline.forcings(4, 0) = std::nan("");
        record.timeline.forcings(5, 0) = 2;
        const Samples onward = continuationOf(solver_, model, model.encoding.encode(record), {{4.5, 7}});
        const Outcome& outcome = solver_.solve(model, onward);
        QVERIFY(onward.record->depths == (std::vector<double>{3, 4, 4.5, 5, 7}));
        VERIFY_NEAR(outcome.rowOutputs(2, 0), 5 + 1.5 * 1.5 / 2, 1e-4);
        VERIFY_NEAR(outcome.rowOutputs(4, 0), 5 + 2 + 4, 1e-4);
    }

    void fixedPointsHaveTheEigenvaluesOfTheirMatrix() {
        Grid<float> visited;
        visited.append(std::array{-3.0F, -3.0F});
        visited.append(std::array{3.0F, 3.0F});
        for (const auto& [weights, kind, first] :
             {std::tuple(std::vector<float>{0, 1, -4, -1, -2, 6}, PointKind::StableSpiral,
                         std::complex(-0.5, std::sqrt(3.75))),
              std::tuple(std::vector<float>{1, 0, 0, -3, -1, 6}, PointKind::Saddle, std::complex(1.0, 0.0)),
              std::tuple(std::vector<float>{0, 1, -1, 0, -2, 1}, PointKind::Centre, std::complex(0.0, 1.0))}) {
            const Model model = linearModel(weights);
            FieldSampler field(model);
            const std::vector<FixedPoint> points = fixedPoints(field, {}, visited);
            QCOMPARE(points.size(), 1);
            QVERIFY(points[0].kind == kind);
            VERIFY_NEAR(std::hypot(points[0].state[0] - 1, points[0].state[1] - 2), 0, 1e-4);
            VERIFY_NEAR(std::abs(points[0].eigenvalues[0] - first), 0, 1e-3);
            VERIFY_NEAR(deformations(field, {}, visited)[0].divergence, weights[0] + weights[3], 1e-3);
        }
        // z' = 2 tanh z - tanh(z / 100) * 100 has three, and a shear stretches at half its rate.
        const Model wells =
            linearModel({1, 0.01F, 0, 0, 2, -100, 0}, {"model.inputs=1", "model.outputs=1", "model.field.hidden=[2]"});
        FieldSampler line(wells);
        Grid<float> range(2, 1, 3);
        range(0, 0) = -3;
        const std::vector<FixedPoint> three = fixedPoints(line, {}, range);
        QVERIFY(three.size() == 3 && three[1].kind == PointKind::UnstableNode &&
                three[2].kind == PointKind::StableNode);
        VERIFY_NEAR(three[2].state[0], 1.915, 2e-3);
        const Model shear = linearModel({0, 3, 0, 0, 0, 0});
        FieldSampler sheared(shear);
        VERIFY_NEAR(deformations(sheared, {}, visited)[0].stretch, 1.5, 1e-3);
    }

    void wholeSeriesAreHeldOutOrElseTheirEndsWhichNeverMoveBack() {
        const test::Problem many = test::presetProblem("dynamics-pendulum");
        const Dataset held = many.dataset.pick(splitOf(many.model, many.dataset).test);
        QVERIFY(held.timeline.size() == 4 && held.size() == 4 * 60);

        const Dataset record = recordOf([](double t) { return std::vector{t}; }, 100, 99, 0);
        const Model model =
            parseModel(serializeModel(trainToEnd(startFor(record, {"training.steps=1"}), record, pool_).model));
        const Split split = splitOf(model, record);
        QCOMPARE(split.test.front(), 80);
        const Dataset shorter = recordOf([](double t) { return std::vector{t}; }, 85, 84, 0);
        QCOMPARE(splitOf(model, shorter).test.front(), 80);
    }

    void aWorkspaceKeepsItsSeries() {
        test::Problem problem = test::presetProblem("dynamics-duffing", {"data.starts=3"});
        problem.dataset.inputs(4, 1) = problem.dataset.timeline.forcings(5, 0) = std::nan("");
        const QTemporaryDir folder;
        const Path path = folder.filePath(QStringLiteral("a.odescope")).toStdString();
        writeWorkspace(
            path,
            {.runs = {{"run", History::startingAt({problem.model, {}, std::make_shared<Dataset>(problem.dataset)})}}});
        const SharedSnapshot read = readWorkspace(path).runs[0].history.snapshots[0];
        QVERIFY(*read->dataset == problem.dataset && read->model.encoding == problem.model.encoding);
    }

private:
    ThreadPool pool_{2};
    BatchSolver solver_{pool_};
};

QTEST_APPLESS_MAIN(DynamicsTest)
#include "dynamics_test.moc"
