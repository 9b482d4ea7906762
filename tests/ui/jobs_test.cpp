#include "core/analysis/diagnostics.h"
#include "core/base/random.h"
#include "core/io/stores/workspace_file.h"
#include "core/io/tables/table_import.h"
#include "tests/support/image_files.h"
#include "tests/support/window_fixture.h"
#include "ui/figures/composer.h"
#include "ui/files/import_dialog.h"
#include "ui/files/reader_options.h"

#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QThread>

using namespace odescope;

namespace {

void untilStopped(const std::stop_token& stop) {
    while (!stop.stop_requested())
        QThread::msleep(1);
}

} // namespace

/// Long work never holds up the window or other work, and stops when asked.
class JobsTest : public QObject {
    Q_OBJECT

private slots:
    void aJobShowsItsProgressWhileEventsGoOnAndCanBeCancelled() {
        QTimer user;
        connect(&user, &QTimer::timeout, [] {
            auto* const dialog = qobject_cast<JobDialog*>(QApplication::activeModalWidget());
            if (dialog && dialog->findChild<QProgressBar*>()->value() == 40)
                QTest::keyClick(dialog, Qt::Key_Escape);
        });
        user.start(5);
        QVERIFY_THROWS_EXCEPTION(Cancelled, runJob({}, [](const Progress& progress) {
                                     progress.part(0.2, 0.6).reach(1, 2);
                                     untilStopped(progress.stop());
                                     progress.check();
                                 }));
        VERIFY_REFUSED(runJob({}, [](const Progress&) { throw InputError("no good"); }), "no good");
    }

    void readingAndWritingTellTheirProgressAndStopAtAnyPoint() {
        const test::Sandbox sandbox;
        const Path table = sandbox.file("a.csv").toStdString();
        const Path pictures = sandbox.file("pictures").toStdString();
        const Path workspace = sandbox.file("a.odescope").toStdString();
        const test::Problem problem = test::presetProblem("annuli-plain");
        const Workspace stored{
            {{"", History::startingAt({problem.model, {}, std::make_shared<Dataset>(problem.dataset)})}}};
        writeAtomically(table, datasetCsv(problem.dataset));
        test::writePictures(pictures, test::stripedImages(12, 1, {6, 5}, 3));
        writeWorkspace(workspace, stored);
        const auto stamp = stampOf(workspace);
        const std::initializer_list<Job::Work> works{
            [&](const Progress& progress) { loadData(openSource(table.string()), progress); },
            [&](const Progress& progress) { loadData(openSource(pictures.string()), progress); },
            [&](const Progress& progress) { readWorkspace(workspace, progress); },
            [&](const Progress& progress) { writeWorkspace(workspace, stored, progress); }};
        for (const Job::Work& work : works)
            for (const double point : {0.0, 0.3, 0.45}) {
                std::stop_source stop;
                const Progress progress(stop.get_token(), [&](double fraction) {
                    if (fraction >= point)
                        stop.request_stop();
                });
                QVERIFY_THROWS_EXCEPTION(Cancelled, work(progress));
            }
        QVERIFY(stampOf(workspace) == stamp);
    }

    void otherRolesForTheColumnsDoNotGoThroughTheRowsAgain() {
        const Table table("a,b,kind\n1,2,cat\n2,3,dog\n3,5,cat\n4,1,dog\n");
        TableImporter importer(table);
        const Experiment other = test::experimentWith({"data.target=a", "task=regression"});
        QCOMPARE(importer.read({}).dataset.labels, (std::vector{0, 1, 0, 1}));
        // Any pass over the rows would notice the stop.
        std::stop_source stopped;
        stopped.request_stop();
        QVERIFY(importer.plan(other, Progress(stopped.get_token())).dataset.names ==
                importTable(table, other).dataset.names);
    }

    void theDialogReadsATableAgainInTheChosenEncoding() {
        const test::Sandbox sandbox;
        writeAtomically(sandbox.file("a.csv").toStdString(), "gr\xf6sse,label\n1.5,a\n2.5,b\n");
        ImportDialog dialog(openSource(sandbox.file("a.csv").toStdString()), nullptr);
        dialog.accept();
        QVERIFY(dialog.result() != QDialog::Accepted);
        QTest::keyClick(dialog.findChild<ReaderOptions*>()->findChild<QComboBox*>(), Qt::Key_Down);
        dialog.accept();
        QCOMPARE(dialog.result(), QDialog::Accepted);
        QVERIFY(dialog.takeDataset().names.inputs == Names{"grösse"});
    }

    void aLargeTableIsCheckedOnOpenAndTheDialogStays() {
        const test::Sandbox sandbox;
        std::string table = "a,b,c,label\n";
        for (int row = 0; row < 60'000; ++row)
            table += fmt::format("{},{},{},{}\n", row / 2, row % 7, row == 59'000 ? "half" : "0.5", row % 2);
        writeAtomically(sandbox.file("a.csv").toStdString(), table);
        ImportDialog dialog(openSource(sandbox.file("a.csv").toStdString()), nullptr);
        const auto leaveOut = [&](const char* column) {
            for (QComboBox* box : dialog.findChildren<QComboBox*>())
                if (box->accessibleName() == QLatin1String(column))
                    QTest::keyClick(box, Qt::Key_End);
            dialog.accept();
        };
        leaveOut("Use of column 2");
        QVERIFY(dialog.result() != QDialog::Accepted);
        QVERIFY(std::ranges::any_of(dialog.findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains(u"line 59002"); }));
        leaveOut("Use of column 3");
        QCOMPARE(dialog.result(), QDialog::Accepted);
        const Dataset dataset = dialog.takeDataset();
        QVERIFY(dataset.size() == 60'000 && dataset.names.inputs == Names{"a"});
    }

    void aSlowOrderHoldsNoPaneUpAndEndsWithTheWindow() {
        const test::Sandbox sandbox;
        test::Window window;
        for (int i = 0; i < 3; ++i)
            window.session().figures.submit(
                [](Composer&, const std::stop_token& stop) -> FigureQueue::Delivery {
                    untilStopped(stop);
                    return {};
                },
                [](const QString&) {});
        window.click("Step");
        QVERIFY(window.settle());
        QCOMPARE(window.figure(1).shownStep(), 1);
    }

    void aSlowPaneSaysSoAndGivesWayToTheNextWish() {
        const test::Sandbox sandbox;
        test::Window window;
        Document& document = window.document();
        document.set("solver.method", std::string("rk4"));
        document.set("model.field.hidden", Widths{256, 256});
        QVERIFY(window.settle());
        // No picture of this would ever be finished.
        document.set("solver.steps", std::int64_t{1'000'000});
        QTRY_COMPARE_WITH_TIMEOUT(window.figure(0).busy(), Canvas::Busy::Outdated, test::patienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(window.figure(2).current(), test::patienceMs);
        window.panes().panes()[0]->setKind(ViewKind::Readout);
        QVERIFY(window.figure(0).figure().panels.empty());
        document.undo();
        QVERIFY(window.settle());
        QVERIFY(window.figure(0).busy() == Canvas::Busy::No &&
                window.figure(0).figure().panels[0].yName == u"balanced accuracy");
    }

    void aReadoutOfMoreColumnsThanRowsFindsWhatIsThere() {
        for (const double signal : {0.0, 0.5}) {
            Dataset wide{defaultNames(1500, 0, 2), {300, 1500}};
            Random random(1);
            for (int row = 0; row < wide.size(); ++row) {
                wide.labels.push_back(row % 2);
                for (double& value : wide.inputs.row(row))
                    value = random.normal() + signal * (row % 2);
            }
            const auto dataset = std::make_shared<const Dataset>(wide);
            const Model model = createModel(test::experimentWith({"model.field.hidden=[4]"}), wide);
            Composer composer(1);
            ModelAnalysis& analysis =
                composer.analysisOf({{}, 0, std::make_shared<const Snapshot>(Snapshot{model}), dataset});
            for (const Point& score : readoutByDepth(analysis))
                VERIFY_NEAR(score[1], signal > 0 ? 1 : 0.5, signal > 0 ? 0.02 : 0.17);

            std::stop_source stop;
            stop.request_stop();
            analysis.setStop(stop.get_token());
            QVERIFY_THROWS_EXCEPTION(Cancelled, readoutByDepth(analysis));
        }
    }
};

QTEST_MAIN(JobsTest)
#include "jobs_test.moc"
