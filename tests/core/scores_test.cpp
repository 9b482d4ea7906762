#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/io/common/json.h"
#include "core/run/training_job.h"
#include "core/study/study.h"
#include "core/study/study_table.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

#include <numbers>

using namespace odescope;

namespace {

/// One input of pure noise, or shifted by `signal` in the rows of class 1, which are one in `rarity`.
Dataset twoClasses(int rows, int rarity, double signal) {
    Dataset dataset{defaultNames(1, 0, 2), {rows, 1}};
    Random random(3);
    for (int row = 0; row < rows; ++row) {
        dataset.labels.push_back(row % rarity == 0 ? 1 : 0);
        dataset.inputs(row, 0) = random.normal() + signal * dataset.labels.back();
    }
    return dataset;
}

} // namespace

/// Reported figures compare what they seem to compare.
class ScoresTest : public QObject {
    Q_OBJECT

private slots:
    void theKineticTermIsNoPartOfAReportedLoss() {
        const TrainingResult plain =
            train(test::presetProblem("annuli-zero", {"training.steps=0", "solver.method=rk4"}));
        const TrainingResult penalized =
            train(test::presetProblem("annuli-zero", {"training.steps=0", "solver.method=rk4", "training.kinetic=5"}));
        QVERIFY(penalized.test.loss == plain.test.loss && penalized.test.penalty > 0.01 && plain.test.penalty == 0);
    }

    void coarseStepsCannotTakeADensityBelowItsEntropy() {
        // Two Gaussians of spread 0.3 that hardly overlap.
        const double entropy = std::log(2) + 0.5 * std::log(2 * std::numbers::pi * std::numbers::e * 0.09);
        const Dataset mixture = test::presetProblem("density-crossing").dataset;
        const TrainingResult result =
            train(mixture, {"task=density", "solver.method=euler", "solver.steps=3", "training.steps=3000"});
        VERIFY_BELOW(result.loss, entropy - 0.5);
        QVERIFY(result.test.loss > entropy - 0.15);
        QCOMPARE(result.test.nfe, 3);
    }

    void theMajorityRateIsNoSuccessAndBalancedWeightsFindTheRareClass() {
        const Dataset rare = twoClasses(5000, 50, 1.7);
        const TrainingResult plain = train(twoClasses(5000, 50, 0), {"training.steps=100"});
        VERIFY_NEAR(plain.baseline.accuracy, 0.98, 2e-3);
        VERIFY_NEAR(plain.baseline.loss, -0.98 * std::log(0.98) - 0.02 * std::log(0.02), 5e-3);
        QVERIFY(plain.test.accuracy == plain.baseline.accuracy && plain.test.balancedAccuracy == 0.5);
        VERIFY_CONTAINS(verdictAgainst(plain.baseline, plain.test).english(), "no better than a constant guess");

        const TrainingResult balanced = train(rare, {"training.steps=200", "training.class_weights=balanced"});
        // The best threshold lies halfway between the means.
        VERIFY_NEAR(balanced.test.balancedAccuracy, 0.5 * std::erfc(-0.85 / std::numbers::sqrt2), 0.1);
        QVERIFY(verdictAgainst(balanced.baseline, balanced.test).empty());
    }

    void eachRegressionLossFitsItsOwnCentreAndAllReportTheSquaredError() {
        // Three targets in four are 0, and the others 8.
        Dataset skewed{defaultNames(1, 1, 0), {400, 1}, {400, 1}};
        for (int row = 0; row < skewed.size(); row += 4)
            skewed.targets(row, 0) = 8;
        for (const auto& [loss, centre] :
             {std::pair("squared", 2.0), std::pair("huber", 1.0 / 3), std::pair("absolute", 0.0)}) {
            const TrainingResult result =
                train(skewed, {fmt::format("training.loss={}", loss), "training.batch=400", "data.test_fraction=0",
                               "model.field.hidden=[2]", "model.augmentation.kind=zero"});
            VERIFY_NEAR(result.train.loss, 0.75 * centre * centre + 0.25 * (8 - centre) * (8 - centre), 0.1);
            VERIFY_NEAR(result.baseline.loss, 12, 1e-6);
            QVERIFY(!verdictAgainst(result.baseline, result.train).empty());
        }
        const TrainingResult fitted = train(test::presetProblem("reflection-zero"));
        QVERIFY(verdictAgainst(fitted.baseline, fitted.test).empty());
    }

    void wholeNumbersAreSaidToHaveNoDensity() {
        Dataset dataset = test::presetProblem("density-moons").dataset;
        const TaskLogic& density = taskOf(test::experimentWith({"task=density"}));
        QVERIFY(density.cautionAbout(dataset).empty());
        for (int row = 0; row < dataset.size(); ++row)
            dataset.inputs(row, 1) = row % 7;
        VERIFY_CONTAINS(density.cautionAbout(dataset).english(), "\"x1\" holds only whole numbers");
    }

    void aSweepSkipsTheStrategiesToWhichItDoesNotApply() {
        StudyPlan plan{
            test::presetProblem("annuli-plain").model.experiment, {}, {"plain", "zero"}, "model.augmentation.dims=1,2"};
        Names names;
        for (const StudyVariant& variant : variantsOf(plan))
            names.push_back(variant.name);
        QVERIFY(names == (Names{"plain", "zero, model.augmentation.dims=1", "zero, model.augmentation.dims=2"}));
        plan.strategies = {"plain"};
        VERIFY_REFUSED(variantsOf(plan), "does not apply");
    }

    void aStudyTellsARealFlowFromAFitOfTheSolver() {
        const StudyPlan plan{test::presetProblem("reflection-plain", {"solver.steps=1"}).model.experiment,
                             {},
                             {},
                             "solver.method=euler,dopri5",
                             1};
        const StudyResults results = *runStudy(plan, file("flows"), {}, [](double, int, int) {});
        QVERIFY(!results[0].runs[0].realFlow && results[1].runs[0].realFlow);
        VERIFY_CONTAINS(studyMarkdown(results), "| 0 of 1 |");
    }

    void aStudyOfTheLastReleaseIsScoredAgainAndNotTrainedAgain() {
        std::filesystem::copy(test::sourcePath("tests/formats/0.2.0/study"), file("old"),
                              std::filesystem::copy_options::recursive);
        const Path run = *std::filesystem::directory_iterator(file("old/runs"));
        const Json before = parseJson(test::contentOf(run / "summary.json"));
        const StudyPlan plan{test::presetProblem("annuli-plain", {"training.steps=8", "model.field.hidden=[4]",
                                                                  "data.generator=xor", "data.samples=40"})
                                 .model.experiment,
                             {},
                             {"plain"},
                             {},
                             1};
        const StudyRun again = runStudy(plan, file("old"), {}, [](double, int, int) {})->front().runs[0];
        QCOMPARE(again.seconds, before["train_seconds"].get<double>());
        VERIFY_NEAR(again.test.loss, before["loss"].get<double>(), 1e-4);
        QVERIFY(again.test.balancedAccuracy >= 0 && again.metrics.size() == 8);
    }

private:
    TrainingResult train(const test::Problem& problem) { return trainToEnd(problem.model, problem.dataset, pool_); }
    TrainingResult train(const Dataset& dataset, const Names& settings) {
        return train({createModel(test::experimentWith(settings), dataset), dataset});
    }
    Path file(const char* name) const { return folder_.filePath(QLatin1String(name)).toStdString(); }

    QTemporaryDir folder_;
    ThreadPool pool_{2};
};

QTEST_APPLESS_MAIN(ScoresTest)
#include "scores_test.moc"
