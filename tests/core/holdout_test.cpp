#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/workspace_file.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"

#include <numeric>

using namespace odescope;

namespace {

/// Noise, whose first input tells the rows apart.
Dataset coinFlips(int rows, int classes, int seed) {
    Dataset dataset{defaultNames(3, 0, classes)};
    Random random(seed);
    for (int row = 0; row < rows; ++row) {
        dataset.inputs.append(std::array{random.normal(), random.normal(), random.normal()});
        dataset.labels.push_back(random.below(classes));
    }
    return dataset;
}

std::set<double> idsOf(const Dataset& dataset, std::span<const int> rows) {
    std::set<double> ids;
    for (const int row : rows)
        ids.insert(dataset.inputs(row, 0));
    return ids;
}

Dataset shuffledPart(const Dataset& dataset, int kept, Random& random) {
    std::vector<int> rows(dataset.size());
    std::iota(rows.begin(), rows.end(), 0);
    random.shuffle(rows);
    return dataset.pick(std::span(rows).first(kept));
}

const Experiment ofFile = test::experimentWith({"data.file=flips.csv", "training.steps=2"});

Model stored(const Model& model) {
    return parseModel(serializeModel(model));
}

} // namespace

class HoldoutTest : public QObject {
    Q_OBJECT

private slots:
    void eachClassGivesUpItsShareButNeverAllItsRows() {
        Dataset dataset = coinFlips(1000, 4, 1);
        dataset.names.classes.emplace_back("lone");
        dataset.labels[7] = 4;
        for (const double share : {0.1, 0.2, 0.9}) {
            const Split split = splitOf(createModel({.data = {.testFraction = share}}, dataset), dataset);
            const std::vector<int> held = countClasses(dataset.labels, split.test, 5);
            for (int label = 0; label < 4; ++label)
                VERIFY_NEAR(held[label], share * static_cast<double>(std::ranges::count(dataset.labels, label)), 1);
            QCOMPARE(held[4], 0);
        }
    }

    void noRowThatWasTrainedOnIsEverHeldOut() {
        for (int seed = 0; seed < 20; ++seed) {
            Random random(seed);
            const Dataset all = coinFlips(300, 2 + seed % 3, seed);
            Dataset dataset = shuffledPart(all, 200, random);
            Model model = createModel(ofFile, dataset);
            std::set<double> trained;
            for (int round = 0; round < 6; ++round) {
                const Split split = splitOf(model, dataset);
                QVERIFY(!split.test.empty());
                for (const double id : idsOf(dataset, split.test))
                    QVERIFY(!trained.contains(id));
                trained.merge(idsOf(dataset, split.train));
                model = withAssignments(stored(trainToEnd(model, dataset, pool_).model),
                                        {fmt::format("seed={}", random.below(99)),
                                         fmt::format("data.test_fraction={}", random.uniform(0.1, 0.6))});
                dataset = shuffledPart(all, 150 + random.below(150), random);
            }
        }
    }

    void aLargerShareThanTheModelHasKeptIsNotGivenAndTheReasonIs() {
        const Dataset dataset = coinFlips(200, 2, 0);
        const Model model = createModel(ofFile, dataset);
        const ModelSplit wider = splitOf(withAssignments(model, {"data.test_fraction=0.5"}), dataset);
        QVERIFY(wider.test == splitOf(model, dataset).test);
        VERIFY_CONTAINS(wider.caveat.english(), "Only 20 %");

        const Model onAll = trainToEnd(withAssignments(model, {"data.test_fraction=0"}), dataset, pool_).model;
        const TrainingResult result =
            trainToEnd(withAssignments(stored(onAll), {"data.test_fraction=0.2"}), dataset, pool_);
        QVERIFY(std::isnan(result.test.accuracy));
        VERIFY_CONTAINS(result.splitCaveat.english(), "may have trained on all");
    }

    void theSameRowsWithFewerDigitsHaveNoHeldOutFigureButOtherRowsDo() {
        const Dataset dataset = coinFlips(400, 2, 0);
        const Model model = stored(createModel(ofFile, dataset));
        Dataset copy = dataset;
        for (double& value : copy.inputs.values())
            value = std::nextafter(value, 9);
        QVERIFY(splitOf(model, copy).test == splitOf(model, dataset).test);
        for (double& value : copy.inputs.values())
            value = std::round(100 * value) / 100;
        QVERIFY(splitOf(model, copy).test.empty());
        Random random(0);
        QVERIFY(splitOf(model, shuffledPart(copy, 390, random)).test.empty());
        VERIFY_CONTAINS(splitOf(model, copy).caveat.english(), "other digits");
        VERIFY_NEAR(count(splitOf(model, coinFlips(400, 2, 1)).test), 80, 30);
    }

    void aTablePastedTwiceHoldsOutTheSameRows() {
        const Dataset dataset = coinFlips(100, 2, 0);
        const Model model = stored(createModel(ofFile, dataset));
        std::vector<int> twice(200);
        std::ranges::generate(twice, [row = 0]() mutable { return row++ % 100; });
        const Dataset pasted = dataset.pick(twice);
        QVERIFY(idsOf(pasted, splitOf(model, pasted).test) == idsOf(dataset, splitOf(model, dataset).test));
    }

    void seriesUnderOtherNamesHaveNoHeldOutFigure() {
        Dataset series = test::presetProblem("dynamics-pendulum").dataset;
        const Model model = stored(createModel(ofFile, series));
        QVERIFY(!splitOf(model, series).test.empty());
        for (std::string& name : series.timeline.series)
            name += 'b';
        QVERIFY(splitOf(model, series).test.empty());
    }

    void copiesOfARowFallOnBothSides() {
        const test::Problem problem = test::presetProblem(
            "reflection-plain", {"data.generator=endpoints", "data.samples=100", "data.test_fraction=0.2"});
        const Split split = splitOf(problem.model, problem.dataset);
        QCOMPARE(split.test.size(), 20);
        QCOMPARE(idsOf(problem.dataset, split.train).size(), 2);
    }

    void aModelWithoutAStoredSplitKeepsItOnItsUnchangedRowsOnly() {
        Random random(0);
        const Dataset dataset = coinFlips(200, 2, 0);
        const Split places = splitByPlace(dataset, 0.2, 0);
        Model model = createModel(ofFile, dataset);
        model.encoding = {dataset.names, Scaling::fit(dataset.inputs, places.train), {}, Holdout::ofPlaces(ofFile)};

        QVERIFY(splitOf(withAssignments(model, {"seed=5", "data.test_fraction=0.4"}), dataset).test == places.test);
        const Split fewer = splitOf(withAssignments(model, {"data.test_fraction=0.1"}), dataset);
        QVERIFY(std::ranges::includes(places.test, fewer.test) && fewer.test.size() < places.test.size());
        for (const Model& each : {model, stored(trainToEnd(model, dataset, pool_).model)}) {
            QVERIFY(splitOf(each, dataset).test == places.test);
            const ModelSplit sorted = splitOf(each, shuffledPart(dataset, 200, random));
            QVERIFY(sorted.test.empty());
            VERIFY_CONTAINS(sorted.caveat.english(), "places");
        }
    }

    void theRunsOfAReleasedWorkspaceKeepTheirSplit() {
        for (const Workspace::SavedRun& run :
             readWorkspace(test::sourcePath("tests/formats/0.2.0/runs.odescope")).runs) {
            const Snapshot& last = *run.history.snapshots.back();
            const Experiment& experiment = last.model.experiment;
            QVERIFY(splitOf(last.model, *last.dataset).test ==
                    splitByPlace(*last.dataset, experiment.data.testFraction, experiment.seed).test);
            Random random(0);
            QVERIFY(splitOf(last.model, shuffledPart(*last.dataset, last.dataset->size() - 1, random)).test.empty());
        }
    }

private:
    ThreadPool pool_{1};
};

QTEST_APPLESS_MAIN(HoldoutTest)
#include "holdout_test.moc"
