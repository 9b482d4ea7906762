#include "core/base/thread_pool.h"
#include "core/run/run.h"
#include "core/run/scheduler.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"

using namespace odescope;

namespace {

TrainingResult train(const test::Problem& problem, int threads = 2) {
    ThreadPool pool(threads);
    return trainToEnd(problem.model, problem.dataset, pool);
}

RunState startOf(const test::Problem& problem) {
    return {History::startingAt({problem.model, {}, std::make_shared<Dataset>(problem.dataset)})};
}

SharedSnapshot settled(const Run& run) {
    while (!run.status().settled)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return run.status().latest;
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private slots:
    void optimizersFollowPyTorch() {
        // Two steps from the weight 1 with the gradients 0.5 and −2, learning rate 0.1 and weight decay 0.1.
        for (const auto& [kind, expected] :
             {std::pair(OptimizerKind::Adam, 0.9509241), std::pair(OptimizerKind::AdamW, 0.9370504),
              std::pair(OptimizerKind::Sgd, 1.1306)}) {
            const TrainingSettings training{
                .optimizer = kind, .learningRate = 0.1, .weightDecay = 0.1, .schedule = Schedule::Constant, .clip = 0};
            std::array weights{1.0F};
            OptimizerState state;
            for (const float gradient : {0.5F, -2.0F})
                QVERIFY(optimize(training, {&gradient, 1}, weights, state));
            VERIFY_NEAR(weights[0], expected, 1e-6);
        }
    }

    void clippingAndTheScheduleScaleTheStep() {
        const TrainingSettings training{.steps = 4, .optimizer = OptimizerKind::Sgd, .learningRate = 1, .clip = 1};
        std::array weights{0.0F, 0.0F};
        OptimizerState state{.step = 2};
        optimize(training, std::array{30.0F, 40.0F}, weights, state);
        VERIFY_NEAR(weights[0], -0.3, 1e-6);
        VERIFY_NEAR(weights[1], -0.4, 1e-6);
        QCOMPARE(learningRateAt(training, 4), 1.0);
    }

    void anyThreadCountGivesTheSameBits() {
        for (const Names& variant : {Names{},
                                     {"solver.control=batch"},
                                     {"training.gradient=adjoint", "solver.control=batch"},
                                     {"solver.method=rk4", "model.depth_variance.kind=galerkin"}}) {
            test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=6", "training.batch=333"});
            problem.model = createModel(test::experimentWith(variant, problem.model.experiment), problem.dataset);
            const std::vector<float> alone = train(problem, 1).model.weights;
            QVERIFY(alone != problem.model.weights);
            for (const int threads : {2, 5})
                QVERIFY(train(problem, threads).model.weights == alone);
        }
    }

    void divergenceKeepsTheLastGoodWeights() {
        const test::Problem problem =
            test::presetProblem("reflection-zero", {"training.optimizer=sgd", "training.learning_rate=1e3",
                                                    "training.clip=0", "model.field.activation=softplus"});
        const TrainingResult result = train(problem);
        QVERIFY(result.failure);
        QVERIFY(result.steps < 20 && std::isfinite(result.test.loss));
        VERIFY_CONTAINS(explainDivergence(*result.failure, result.steps).english(), "smaller learning rate");

        Run run(startOf(problem), scheduler_);
        run.play();
        QVERIFY(settled(run)->model.weights == result.model.weights);
        VERIFY_CONTAINS(run.status().problem.english(), "last good weights");
    }

    void classesOnALineAreLearnedFromAnySeed() {
        for (int seed = 0; seed < 8; ++seed) {
            const Names settings{"task=classification", "model.data_control=false", "training.steps=60",
                                 fmt::format("seed={}", seed)};
            QVERIFY(train(test::presetProblem("density-crossing", settings)).test.accuracy > 0.98);
        }
    }

    void trackingLossesNeverGoBelowZero() {
        const TrainingResult result = train(test::presetProblem(
            "tracking-circle", {"training.steps=400", "solver.control=batch", "data.noise=0", "training.batch=8"}));
        for (const MetricsRow& row : result.metrics)
            QVERIFY(row.batch.loss >= 0);
        VERIFY_BELOW(result.test.loss, 0.01);
    }

    void aTrainedDensityIntegratesToOneForEachClass() {
        const test::Problem problem = test::presetProblem(
            "density-moons", {"model.data_control=true", "training.steps=120", "data.standardize=true"});
        const TrainingResult result = train(problem);
        VERIFY_BELOW(result.test.loss, 1.5);
        constexpr double cell = 0.08;
        ThreadPool pool(2);
        BatchSolver solver(pool);
        for (const int label : {0, 1}) {
            Dataset grid;
            for (int i = 0; i < 100 * 100; ++i) {
                const std::div_t at = std::div(i, 100);
                grid.inputs.append(std::array{cell * (at.rem - 50), cell * (at.quot - 50)});
                grid.labels.push_back(label);
            }
            double mass = 0;
            for (const float logDensity :
                 solver.solve(result.model, result.model.encoding.encode(grid)).outputs.values())
                mass += std::exp(logDensity) * cell * cell;
            VERIFY_NEAR(mass, 1, 0.01);
        }
    }

    void aPausedAndResumedRunMatchesAnUnbrokenOne() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=40"});
        const std::vector<float> unbroken = train(problem).model.weights;
        Run run(startOf(problem), scheduler_);
        for (int i = 0; i < 3; ++i)
            run.stepOnce();
        QCOMPARE(settled(run)->step(), 3);
        run.play();
        QVERIFY(settled(run)->model.weights == unbroken);
        QCOMPARE(run.metrics().size(), 40);

        History past = run.state().history;
        past.cutAfter(17);
        Run branch({past}, scheduler_);
        branch.play();
        QVERIFY(settled(branch)->model.weights == unbroken);
        branch.play();
        QCOMPARE(settled(branch)->step(), 80);
    }

    void aRunAndAJobGiveTheSameCurves() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=35"});
        const Metrics ofJob = train(problem).metrics;
        Run run(startOf(problem), scheduler_);
        run.setSpeed(500);
        run.play();
        settled(run);
        QVERIFY(std::ranges::equal(run.metrics(), ofJob, [](const MetricsRow& a, const MetricsRow& b) {
            return a.batch.loss == b.batch.loss &&
                   (std::isnan(a.test.loss) ? std::isnan(b.test.loss) : a.test.loss == b.test.loss);
        }));
    }

    void runsShareOneBudgetOfCoresAndRestWithoutThreads() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=30"});
        const std::vector<float> alone = train(problem).model.weights;
        for (const int cores : {1, 3, 16}) {
            useCores(cores);
            std::list<Run> runs;
            for (int i = 0; i < 5; ++i) {
                runs.emplace_back(startOf(problem), scheduler_).play();
                VERIFY_BELOW(scheduler_.threads(), std::min(cores, 5));
            }
            for (const Run& run : runs)
                QVERIFY(settled(run)->model.weights == alone);
            while (scheduler_.threads() > 0)
                std::this_thread::yield();
        }
        useCores(0);
    }

    void historyIsThinnedEvenlyWithinItsBudget() {
        const test::Problem problem = test::presetProblem("annuli-plain");
        const auto dataset = std::make_shared<Dataset>(problem.dataset);
        History history{.budget = 2U << 20U};
        for (int step = 0; step < 100'000; ++step) {
            history.add(MetricsRow{.step = step + 1});
            if (history.wants(step))
                history.add(std::make_shared<Snapshot>(Snapshot{problem.model, {.step = step}, dataset}));
        }
        VERIFY_BELOW(history.bytes(), history.budget);
        VERIFY_BELOW(history.metrics.size(), History::mostRows);
        QCOMPARE(history.metrics.back().step, 100'000);
        for (const int step : {0, 31'000, 99'999})
            VERIFY_NEAR(history.at(step)->step(), step, 2500);
    }

    void aSampleOfRowsMeetsClassesThatTakeTurns() {
        std::vector<int> rows(10'000);
        std::iota(rows.begin(), rows.end(), 0);
        const std::vector<int> sample = evenSample(rows, 1000);
        QVERIFY(std::ranges::adjacent_find(sample, std::greater_equal()) == sample.end());
        for (int label = 0; label < 10; ++label) {
            VERIFY_NEAR(std::ranges::count(sample, label, [](int row) { return row % 10; }), 100, 30);
            QCOMPARE(std::ranges::count(sample, label, [](int row) { return row / 1000; }), 100);
        }
        QVERIFY(evenSample(rows, 20'000) == rows);
    }

    void theSplitIsStratifiedAndStableUnderDrawing() {
        Dataset dataset = test::presetProblem("annuli-plain", {"data.classes=4", "data.samples=1000"}).dataset;
        const Split before = splitByPlace(dataset, 0.2, 3);
        for (int label = 0; label < 4; ++label)
            VERIFY_NEAR(std::ranges::count(dataset.pick(before.test).labels, label), 50, 1);
        dataset.inputs.append(std::array{0.0, 0.0});
        dataset.labels.push_back(2);
        QVERIFY(std::ranges::includes(splitByPlace(dataset, 0.2, 3).test, before.test));
        QVERIFY(splitByPlace(dataset, 0.2, 4).test != before.test);
        QVERIFY(splitByPlace(dataset, 0, 3).test.empty());
    }

private:
    Scheduler scheduler_;
};

QTEST_APPLESS_MAIN(TrainingTest)
#include "training_test.moc"
