#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/data/tame_range.h"
#include "core/io/source.h"
#include "core/io/tables/table_match.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"

#include <fmt/format.h>

using namespace odescope;

namespace {

constexpr std::string_view gappy =
    "size,colour,price\n1,red,10\n,blue,20\n3,NA,30\n4,red,#DIV/0!\n-,blue,50\n8,red,60.5\n";

Experiment ofFile(const Names& assignments = {}) {
    return test::experimentWith(assignments, test::experimentWith({"data.file=table.csv"}));
}

std::string wordsOf(const Import& import) {
    return Message::joined(import.notes).english();
}

std::string tableOf(const char* header, int rows, const std::function<std::string(int row, Random&)>& line) {
    Random random(1);
    std::string text = header;
    for (int row = 0; row < rows; ++row)
        text += '\n' + line(row, random);
    return text;
}

/// As `odescope train` does for a file and nothing else.
TrainingResult trainedBare(const std::string& text) {
    const Source source{ofFile(), {}, true};
    const Dataset dataset = importTable(Table(text), source.experiment).dataset;
    ThreadPool pool;
    return trainToEnd(startingModel(source, dataset), dataset, pool);
}

} // namespace

/// Gaps, wild cells, and the settings that a table gets by itself.
class MessyTablesTest : public QObject {
    Q_OBJECT

private slots:
    void gapsAreFilledFromTheTrainingRowsAndCounted() {
        const Experiment experiment = ofFile({"data.test_fraction=0"});
        const Import import = importTable(Table(gappy), experiment);
        QVERIFY(import.dataset.names.inputs == (Names{"size", "colour=blue", "colour=red", "colour=(missing)"}));
        QCOMPARE(import.dataset.size(), 5);
        for (const char* note : {"1 row has no target, and is left out. See line 5, column \"price\"",
                                 "2 input cells are missing", "its 1 missing cell"})
            VERIFY_CONTAINS(wordsOf(import), note);

        const Model model = createModel(experiment, import.dataset);
        const Import asked = matchTable(Table("colour,size\n,?\n(missing),4\nred,2\n"), model, Purpose::Prediction);
        const Grid<float> inputs = model.encoding.encode(asked.dataset).inputs;
        QCOMPARE(inputs.rows(), 3);
        QVERIFY(std::ranges::equal(inputs.row(0), inputs.row(1)));
        QCOMPARE(model.encoding.inputs.encode(3, std::nan("")), model.encoding.inputs.encode(3, 1));
    }

    void gapsCanBeDroppedOrRefused() {
        QCOMPARE(importTable(Table(gappy), ofFile({"data.missing=drop"})).dataset.size(), 2);
        VERIFY_REFUSED(importTable(Table(gappy), ofFile({"data.missing=refuse"})),
                       "missing at line 5, column \"price\"");
        VERIFY_REFUSED(importTable(Table("a,b,y\n1,,2\n,3,4.5\n"), ofFile({"data.missing=drop"})), "No row is left");
        // Filled cells would be a spike.
        QCOMPARE(importTable(Table("x0,x1\n1.5,2\n,3\n4,5\n"), ofFile()).dataset.size(), 2);
    }

    void longTailsAreTameAndCodesAreWild() {
        for (int seed = 0; seed < 20; ++seed) {
            Random random(seed);
            Grid<double> values;
            for (int row = 0; row < 500; ++row)
                values.append(std::array{std::exp(random.normal()), row % 50 == 0 ? 1.0 : 0.0, 7.0,
                                         row % 100 == 3 ? -999
                                         : row == 9     ? 1e60
                                                        : 10 * random.normal()});
            const std::vector<TameRange> ranges = tameRanges(values);
            QCOMPARE(ranges[0].wild() + ranges[1].wild() + ranges[2].wild(), 0);
            QVERIFY(ranges[3].below == 5 && ranges[3].above == 1);
        }
    }

    void aBareTableFitsACurveToItsNoiseDespiteWildCells() {
        const std::string text = tableOf("x,y", 600, [](int row, Random& random) {
            const double x = random.uniform(-3, 3);
            return fmt::format("{},{}", x, row % 200 == 5 ? -99999 : std::sin(2 * x) + 0.05 * random.normal());
        });
        VERIFY_CONTAINS(wordsOf(importTable(Table(text), ofFile())), "-99999 at line 7, column \"y\"");
        QCOMPARE(importTable(Table(text), ofFile({"data.wild=keep"})).dataset.size(), 600);
        VERIFY_BELOW(trainedBare(text).test.loss, 1.5 * 0.05 * 0.05);
    }

    void aBareTableShrugsOffWildInputsOnEitherSideOfTheSplit() {
        const TrainingResult result = trainedBare(tableOf("a,b,label", 500, [](int row, Random& random) {
            const double a = random.normal();
            return fmt::format("{},{},{}", a,
                               row % 50 == 0   ? 1e60
                               : row % 50 == 1 ? -99999
                                               : random.normal(),
                               std::abs(a) > 0.7 ? "far" : "near");
        }));
        QVERIFY(!result.failure && result.test.accuracy >= 0.95);
    }

    void aSmallNoisyTableGetsLittleMoreThanALinearModel() {
        const auto line = [](int /*row*/, Random& random) {
            std::array<double, 8> x{};
            std::ranges::generate(x, [&] { return random.normal(); });
            return fmt::format("{},{}", fmt::join(x, ","), x[0] - x[1] + random.normal());
        };
        const TrainingResult result = trainedBare(tableOf("a,b,c,d,e,f,g,h,target", 150, line));
        const Table many(tableOf("a,b,c,d,e,f,g,h,target", 3000, line));
        ThreadPool pool(1);
        BatchSolver solver(pool);
        const Samples fresh = result.model.encoding.encode(matchTable(many, result.model, Purpose::Scoring).dataset);
        // Least squares on 120 rows has an expected error of 1 + 9 / 110.
        VERIFY_BELOW(solveAndScore(solver, result.model, fresh, {}).score.loss, 1.2);
    }

    void namedSettingsAreLeftAlone() {
        const Dataset dataset = importTable(Table(gappy), ofFile()).dataset;
        const Experiment chosen =
            startingModel(
                openSource("table.csv", {"model.order.degree=2", "training.weight_decay=0.5", "solver.rtol=1e-4"}),
                dataset)
                .experiment;
        QVERIFY(chosen.model.augmentation.kind == AugmentationKind::None && chosen.training.weightDecay == 0.5 &&
                chosen.solver.rtol == 1e-4);
        QVERIFY(startingModel(openSource("table.csv"), dataset).experiment.model.augmentation.kind ==
                AugmentationKind::Zero);
    }

    void twoColumnsFromPandasHaveAHeaderButTheTableOfAFunctionHasNone() {
        const Table bare("0,1\n-2.5,0.25\n0.75,1.5\n1.25,-0.5\n");
        QCOMPARE(bare.rows(), 3);
        QCOMPARE(Table("0,1\n0.1,0.995\n0.2,0.98\n").rows(), 3);
        const Model model = createModel(ofFile(), importTable(Table("u,v,label\n1,2,a\n3,4,b\n"), {}).dataset);
        QVERIFY(std::ranges::equal(matchTable(bare, model, Purpose::Prediction).dataset.inputs.row(0),
                                   std::array{-2.5, 0.25}));
    }

    void aHeaderWithTabsMayStandOverColumnsOfSpaces() {
        QVERIFY(Table("a b\tc\tname\n1.5   2   3\t\"x y\"\n2.5   3   4\t\"z\"\n3.5   3   4\t\"z\"\n").names() ==
                (Names{"a", "b", "c", "name"}));
        QCOMPARE(Table("a\tb\tc\n1\t\t3\n2\t\t4\n5\t\t6\n").cell(0, 2), "3");
    }
};

QTEST_APPLESS_MAIN(MessyTablesTest)
#include "messy_tables_test.moc"
