#include "core/io/common/words.h"
#include "core/io/equations/equations.h"
#include "core/io/equations/simulation.h"
#include "core/io/tables/dates.h"
#include "core/io/tables/table_import.h"
#include "core/io/tables/table_match.h"
#include "tests/support/fixtures.h"

using namespace odescope;

namespace {

Dataset imported(std::string_view text, const Names& assignments = {}) {
    return importTable(Table(text), test::experimentWith(assignments)).dataset;
}

Dataset solved(const Names& equations) {
    return simulate({.samples = 11, .noise = 0, .overTime = {.equations = equations, .count = 2, .duration = 5}}, 0);
}

constexpr std::string_view clean =
    "Subject,Time,dose,level\nb,0,5,1.5\nb,0.5,5,\nb,2,5,3.5\na,1,7,2\na,4,7,2.25\na,5,7,1\n";

} // namespace

/// Series from tables and from equations.
class SeriesDataTest : public QObject {
    Q_OBJECT

private slots:
    void aTimeThatRisesWithinEachSubjectMakesADynamics() {
        const Dataset dataset = imported(clean);
        QVERIFY(dataset.names == (ColumnNames{{"level"}, {}, {}, "Time", "Subject"}));
        QVERIFY(dataset.timeline.times == (std::vector<double>{0, 0.5, 2, 1, 4, 5}) &&
                dataset.timeline.series == (Names{"b", "a"}));
        QVERIFY(std::isnan(dataset.inputs(1, 0)));
        QVERIFY(imported(datasetCsv(dataset)) == dataset);
        QVERIFY(imported("level;Time;Subject\n3,5;2;b\n1;5;a\n1,5;0;b\n2;1;a\n;0,5;b\n2,25;4;a\n", {"task=dynamics"}) ==
                dataset);
    }

    void aTargetOrATaskOrATimeThatRepeatsLeavesATable() {
        QVERIFY(imported("t,x,y\n0,1,2\n1,3,2.5\n2,2,4\n").isSeries());
        QVERIFY(!imported("t,x,target\n0,1,2\n1,3,2.5\n2,2,4\n").isSeries());
        QVERIFY(!imported("t,x,y\n0,1,2\n1,3,2.5\n2,2,4\n", {"data.target=y"}).isSeries());
        QVERIFY(!imported("year,x,y\n0,1,2\n0,3,2.5\n2,2,4\n").isSeries());
        VERIFY_REFUSED(imported("t,x,y\n0,1,2\n1,3,2.5\n2,2,4\n", {"task=tracking"}), "task=dynamics");
        VERIFY_REFUSED(imported("t,x\n0,1\n1,3\n0,2\n", {"task=dynamics"}),
                       "line 4, column \"t\", the time 0 is that of line 2");
    }

    void datesAreDaysAndAmbiguousOnesAreRefused() {
        const std::vector<double> days{18321, 18322, 18335};
        for (const char* text :
             {"date,v\n2020-02-29,1\n2020-03-01T01:00+01:00,3\n2020/03/14 00:00:00,2\n",
              "date;v\n29.02.2020;1\n1.3.2020;3\n14.03.2020;2\n", "date,v\n3/14/2020,2\n3/1/2020,3\n2/29/2020,1\n"})
            QVERIFY2(imported(text).timeline.times == days, text);
        VERIFY_REFUSED(imported("date,v\n01/02/2020,1\n01/03/2020,3\n01/04/2020,2\n"),
                       "line 2, column \"date\", the date \"01/02/2020\"");
        VERIFY_REFUSED(imported("date,v\n2021-02-28,1\n2021-02-29,3\n", {"task=dynamics"}), "line 3");
        QCOMPARE(dateText(*parseDate("1999-12-31T23:59:30Z")), "1999-12-31T23:59:30");
        for (const char* spelled : {"2 Mar 2020", "02-Mar-2020", "March 2, 2020"})
            QCOMPARE(parseDate(spelled), parseDate("2020-03-02"));
        const Messages notes =
            importTable(Table("date,v,w\n2020-03-01,1,2\n2020-03-02,3,2.5\n2020-03-03,2,4\nTotal,6,8.5\n"), {}).notes;
        VERIFY_CONTAINS(inWords(Message::joined(notes)), "not taken for a record");
    }

    void timestampsKeepTheirSeconds() {
        const Dataset dataset = imported("time,v\n1700000000,1\n1700000001,3\n1700000003,4\n");
        const Samples samples =
            createModel(test::experimentWith({"data.test_fraction=0"}), dataset).encoding.encode(dataset);
        VERIFY_NEAR(samples.record->depths[2] / samples.record->depths[1], 3, 1e-9);
    }

    void aStartAndBareTimesAreEnoughToPredict() {
        const Model model = createModel({}, imported("t,x,y,z\n0,1,2,3\n1,3,2.5,1\n2,2,4,0\n"));
        for (const char* text :
             {"t,x,y,z\n0,1,2,3\n0.5,,,\n1,,,\n1.5,,,\n2,,,\n", "t;x;y;z\n0;1;2;3\n0,5;;;\n1;;;\n1,5;;;\n2;;;\n"})
            QVERIFY2(matchTable(Table(text), model, Purpose::Prediction).dataset.timeline.times ==
                         (std::vector<double>{0, 0.5, 1, 1.5, 2}),
                     text);
    }

    void equationsAreSolvedToTheirClosedForms() {
        const Dataset spring = solved({"# a spring", "x'' = -w**2 * x", "w = 2", "x(0) = 1", "x'(0) = 0"});
        QVERIFY(spring.names.inputs == (Names{"x", "x'"}));
        VERIFY_NEAR(spring.inputs(10, 0), std::cos(10), 1e-4);
        VERIFY_NEAR(spring.inputs(10, 1), -2 * std::sin(10), 1e-4);
        const Dataset driven = solved({"dθ/dt = u", "a = 1..3", "u = a * cos(t)", "θ(0) = π"});
        QVERIFY(driven.names.forcings == Names{"u"} &&
                driven.timeline.forcings(0, 0) != driven.timeline.forcings(11, 0));
        VERIFY_NEAR(driven.inputs(21, 0), std::numbers::pi + driven.timeline.forcings(11, 0) * std::sin(5), 1e-4);
        VERIFY_NEAR(solved({"n' = 3 * n * (1 - n)"}).inputs(10, 0), 1, 1e-3);
    }

    void faultsInEquationsAreNamedAtTheirPlace() {
        VERIFY_REFUSED(solved({"x' = y", "y' = -x + q"}), "equation 2, at character 11: \"q\" is not known");
        VERIFY_REFUSED(solved({"x' = 2 x"}), "character 8: A sign such as * is missing");
        VERIFY_REFUSED(solved({"x' = sin(x"}), "A bracket is not closed");
        VERIFY_REFUSED(solved({"x' = 0,5 * x"}), "Write decimals with a point");
        VERIFY_REFUSED(solved({"x' = x = 2"}), "only one =");
        VERIFY_REFUSED(solved({"x' = 1", "x' = 2"}), "defined twice");
        VERIFY_REFUSED(solved({"x' = 1", "y(0) = 2"}), "no slope");
        VERIFY_REFUSED(solved({"x' = x^2", "x(0) = 1"}), "does not reach t = 1");
    }
};

QTEST_APPLESS_MAIN(SeriesDataTest)
#include "series_data_test.moc"
