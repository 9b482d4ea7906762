#include "core/base/random.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/safetensors.h"
#include "core/io/stores/training_files.h"
#include "core/run/training_job.h"
#include "tests/support/window_fixture.h"
#include "ui/controls/typeset.h"
#include "ui/document/arrangement_text.h"
#include "ui/export/export_dialog.h"
#include "ui/files/recovery.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/study/study_dialog.h"

#include <QClipboard>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTextDocumentFragment>

using namespace odescope;

/// All the ways in which work leaves the window and comes back.
class KeepingTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        sandbox_.emplace();
        test::Window& window = window_.emplace();
        QVERIFY(window.settle());
        window.drag(0, {{-2, 2}, {-1.5, 2}});
        window.document().set("training.steps", std::int64_t{25});
        window.click("Play");
        QVERIFY(window.settle());
    }

    void cleanup() { window_.reset(); }

    void aWorkspaceComesBackWholeAndResumesWithTheSameBits() {
        test::Window& window = *window_;
        window.click("Augment: Zero");
        for (int i = 0; i < 7; ++i)
            window.click("Step");
        window.panes().arrange({{{.kind = ViewKind::Space, .yaw = 1}}, {{ViewKind::Steps}, {ViewKind::Metrics}}});
        window.document().setProbe(Probe{{0.5, 0.25}, 1});
        QVERIFY(window.settle() && window.document().modified());
        QVERIFY(window.files().saveWorkspace(sandbox_->file("a.odescope")));
        QVERIFY(!window.document().modified());

        test::Window other;
        other.files().open(sandbox_->file("a.odescope"));
        QVERIFY(other.settle() && !other.document().modified());
        QVERIFY(other.files().saveWorkspace(sandbox_->file("b.odescope")));
        QVERIFY(test::contentOf(path("a.odescope")) == test::contentOf(path("b.odescope")));
        QCOMPARE(other.document().runs().all().size(), 2);
        QCOMPARE(other.figure(0).options().yaw, 1.0);
        QVERIFY(*other.document().setup().dataset == *window.document().setup().dataset);

        other.click("Play");
        QVERIFY(other.settle());
        const odescope::Setup& setup = window.document().setup();
        ThreadPool pool(2);
        QVERIFY(other.document().snapshot()->model.weights ==
                trainToEnd(createModel(setup.experiment, *setup.dataset), *setup.dataset, pool).model.weights);
    }

    void savingOnTheWayToReopeningTheSameFileKeepsWindowAndFileAlike() {
        QVERIFY(window_->files().saveWorkspace(sandbox_->file("a.odescope")));
        window_->click("Moons");
        test::answerWith(QMessageBox::Save);
        window_->files().open(sandbox_->file("a.odescope"));
        QCOMPARE(window_->document().experiment().data.generator, Generator::Moons);
    }

    void filesOfFormatVersionOneStillOpen() {
        const Model model = readModel(test::sourcePath("tests/formats/version-1.safetensors"));
        test::answerWith(QMessageBox::Discard);
        window_->files().open(text(test::sourcePath("tests/formats/version-1.odescope").string()));
        QVERIFY(window_->settle());
        const SharedSnapshot last = window_->document().snapshot();
        QVERIFY(last->model.weights == model.weights && last->model.encoding.names == model.encoding.names &&
                last->model.encoding.inputs == model.encoding.inputs &&
                last->model.encoding.targets == model.encoding.targets);
        QVERIFY(last->step() == 3 && last->dataset->size() == 31 && model.encoding.names.classes.size() == 3);
        QCOMPARE(window_->document().runs().selected().metrics().size(), 3);
    }

    void filesOfTheLastReleaseOpenWhole() {
        const Path folder = test::sourcePath("tests/formats/0.2.0");
        Document& document = window_->document();
        test::answerWith(QMessageBox::Discard);
        window_->files().open(text((folder / "runs.odescope").string()));
        QVERIFY(window_->settle() && !document.modified());
        QVERIFY(document.snapshot()->model.weights == readModel(folder / "selected.safetensors").weights);
        QStringList runs;
        for (const RunEntry& run : document.runs().all()) {
            QVERIFY(run.history().snapshots.size() == 9 && run.metrics().size() == 8 && run.setup.dataset->size() > 40);
            runs << run.name + (run.active ? u'+' : u'-') + percent(run.status.latest->test.accuracy);
        }
        // As that release showed them.
        QCOMPARE(runs, (QStringList{"Plain (1)-" + percent(0.4), "Plain (2)+" + percent(0.5), "Zero +1+" + percent(0.1),
                                    "Input layer +3+" + percent(0.9), "Second order+" + percent(0.7)}));
        const Dataset drawn = *document.setup().dataset;

        window_->files().open(text((folder / "lesson.json").string()));
        QVERIFY(window_->settle() && document.inLesson() && document.runs().active().size() == 4);
        QVERIFY(*document.setup().dataset == drawn);

        window_->files().open(text((folder / "model.safetensors").string()));
        QVERIFY(window_->settle() && document.snapshot()->step() == 8 &&
                document.runs().selected().metrics().size() == 8);
        VERIFY_NEAR(document.snapshot()->test.loss, 1.4003137, 1e-5);
    }

    void aTrainedModelOpensAtItsStepWithItsOwnCurvesOnly() {
        Document& document = window_->document();
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=30"});
        ThreadPool pool(2);
        const TrainingResult result = trainToEnd(problem.model, problem.dataset, pool);
        writeResult(path("out"), result);
        QVERIFY(window_->files().saveModel(sandbox_->file("out/other.safetensors")));

        window_->files().open(sandbox_->file("out/model.safetensors"));
        const QStringList opened = window_->fingerprint();
        QCOMPARE(document.snapshot()->step(), 30);
        QCOMPARE(document.runs().selected().metrics()[9].test.loss, result.metrics[9].test.loss);
        document.lookBack(10);
        QVERIFY(!document.viewedStep());
        window_->click("Play");
        QVERIFY(window_->settle() && document.runs().selected().metrics().size() == 60);
        window_->click("Reset");
        QCOMPARE(window_->fingerprint(), opened);

        window_->files().open(sandbox_->file("out/other.safetensors"));
        QVERIFY(document.snapshot()->step() == 25 && document.runs().selected().metrics().empty());
        writeAtomically(path("out/metrics.csv"), "a,b\n1,2\n");
        window_->files().open(sandbox_->file("out/model.safetensors"));
        VERIFY_CONTAINS(window_->banner().message().toStdString(), "without its curves");
        QVERIFY(document.snapshot()->model.weights == result.model.weights);
    }

    void aFileThatAnotherWindowChangedIsNotOverwrittenUnasked() {
        const QString file = sandbox_->file("a.odescope");
        QVERIFY(window_->files().saveWorkspace(file));
        test::Window other;
        other.files().open(file);
        other.click("Moons");
        QVERIFY(other.files().saveWorkspace(file) && other.files().saveWorkspace(file));
        const std::string theirs = test::contentOf(path("a.odescope"));

        window_->click("Spirals");
        test::answerWith(QMessageBox::Cancel);
        QVERIFY(!window_->files().saveWorkspace(file) && window_->document().modified());
        QVERIFY(test::contentOf(path("a.odescope")) == theirs);
        test::answerWith(QMessageBox::Discard);
        QVERIFY(window_->files().saveWorkspace(file) && test::contentOf(path("a.odescope")) != theirs);

        test::whenAsked([](QWidget& box) {
            test::whenAsked([](QWidget& chooser) { static_cast<QDialog&>(chooser).accept(); });
            static_cast<QMessageBox&>(box).defaultButton()->click();
        });
        QVERIFY(other.files().saveWorkspace(file));
        QCOMPARE(other.files().workspacePath(), sandbox_->file("a-2.odescope"));
    }

    void aFailedAutosaveIsSaidUntilItWorksAgain() {
        // A file in the folder's place fails for the superuser too.
        QVERIFY(QDir().mkpath(sandbox_->file("odescope-tests/keeping_test")));
        QDir(sandbox_->file("odescope-tests/keeping_test/recovery")).removeRecursively();
        writeAtomically(path("odescope-tests/keeping_test/recovery"), "");
        window_->click("Moons");
        window_->recovery().keep();
        QTRY_VERIFY_WITH_TIMEOUT(window_->banner().message().contains(u"Autosave has failed"), test::patienceMs);
        window_->click("Spirals");
        VERIFY_CONTAINS(window_->banner().message().toStdString(), "keeping_test/recovery");
        std::filesystem::remove(path("odescope-tests/keeping_test/recovery"));
        window_->recovery().keep();
        QTRY_VERIFY_WITH_TIMEOUT(window_->banner().message().isEmpty(), test::patienceMs);
    }

    void recoveredWorkKnowsItsFileAlsoFromBehindALesson() {
        const QString file = sandbox_->file("a.odescope");
        QVERIFY(window_->files().saveWorkspace(file));
        window_->click("Moons");
        window_->lesson().open(builtInLessons()[0].path);
        window_->recovery().leaveBehind();

        test::Window& window = window_.emplace();
        window.click("Accept the offer");
        QVERIFY(window.windowTitle().startsWith(u"a.odescope") && window.document().modified());
        QCOMPARE(window.document().experiment().data.generator, Generator::Moons);
        window.press(Qt::Key_S, Qt::ControlModifier);
        const Workspace saved = readWorkspace(path("a.odescope"));
        QVERIFY(saved.runs.size() == 2 && !saved.origin);
    }

    void damagedWorkspacesAreRefusedOrStillUsable() {
        QVERIFY(window_->files().saveWorkspace(sandbox_->file("a.odescope")));
        const TensorFile whole = TensorFile::parse(test::contentOf(path("a.odescope")));
        TensorFile newer = whole;
        newer.metadata["format_version"] = "3";
        writeAtomically(path("b.odescope"), newer.serialize());
        VERIFY_REFUSED(readWorkspace(path("b.odescope")), "newer Odescope");

        Random random(0);
        int refused = 0;
        for (int round = 0; round < 200; ++round) {
            TensorFile file = whole;
            std::string& part = round % 2 == 0
                                    ? file.metadata["workspace"]
                                    : file.tensors[round % 4 == 1 ? "run.0.snapshots" : "dataset.0.labels"].bytes;
            part[random.below(count(part))] = "0179-\",]}"[random.below(9)];
            writeAtomically(path("b.odescope"), file.serialize());
            try {
                const Workspace damaged = readWorkspace(path("b.odescope"));
                window_->document().restore(damaged, parseArrangement(damaged.views, "b.odescope"), {}, true);
            } catch (const InputError& error) {
                VERIFY_CONTAINS(error.what(), "b.odescope");
                ++refused;
            }
        }
        QVERIFY(refused > 50 && window_->settle());
    }

    void workIsOfferedBackAfterACrash() {
        const std::vector<float> weights = window_->document().snapshot()->model.weights;
        const QDir folder(sandbox_->file("odescope-tests/keeping_test/recovery"));
        QTRY_COMPARE_WITH_TIMEOUT(folder.entryList({QStringLiteral("*.odescope")}).size(), 1, test::patienceMs);
        QVERIFY(Recovery::findOrphan().isEmpty());
        // A crash leaves the copy without a living owner.
        QVERIFY(QFile::copy(folder.entryInfoList({QStringLiteral("*.odescope")})[0].filePath(),
                            folder.filePath(QStringLiteral("crashed.odescope"))));

        test::Window& window = window_.emplace();
        VERIFY_CONTAINS(window.banner().message().toStdString(), "unsaved work");
        window.click("Accept the offer");
        QVERIFY(window.document().snapshot()->model.weights == weights && window.document().modified());
        window_.reset();
        QVERIFY(Recovery::findOrphan().isEmpty());
    }

    void anExportedExperimentRepeatsTheRun() {
        writeAtomically(path("drawn.csv"), "someone else's");
        QVERIFY(window_->files().exportExperiment(sandbox_->file("drawn.json")));
        const test::Problem problem = test::presetProblem(path("drawn.json").string());
        ThreadPool pool(2);
        QVERIFY(trainToEnd(problem.model, problem.dataset, pool).model.weights ==
                window_->document().snapshot()->model.weights);
        QCOMPARE(test::contentOf(path("drawn.csv")), "someone else's");
    }

    void aSavedStepOpensAsALesson() {
        const odescope::Setup drawn = window_->document().setup();
        for (const char* title : {"One", "Two"})
            appendStep(path("mine.json"),
                       {QLatin1String(title), QStringLiteral("$x^2$"), {}, {{drawn}, {{{ViewKind::Depth}}}, 0.5}});

        window_->files().open(sandbox_->file("mine.json"));
        QCOMPARE(window_->lesson().stepCount(), 2);
        QVERIFY(*window_->document().setup().dataset == *drawn.dataset);
        QVERIFY(window_->figure(0).options().kind == ViewKind::Depth && window_->document().depth() == 0.5);

        writeAtomically(
            path("named.json"),
            R"({"steps": [{"preset": "annuli-plain", "runs": ["plain", "second-order"], "views": [["flow"]]}]})");
        QCOMPARE(readLesson(path("named.json")).steps[0].scene.runs[1].experiment.model.order.degree, 2);

        writeAtomically(path("bad.json"), R"({"steps": [{"preset": "annuli-plain", "veiws": []}]})");
        VERIFY_REFUSED(readLesson(path("bad.json")), "Step 1: \"veiws\" is not known here. Did you mean \"views\"?");
    }

    void lessonTextIsTypesetButNeverMarkup() {
        const QString html = typesetProse(QStringLiteral("<img src=x> & $f_\\theta<b$"), 12);
        QCOMPARE(QTextDocumentFragment::fromHtml(html).toPlainText().simplified(),
                 QStringLiteral("<img src=x> & fθ < b"));
        QVERIFY(html.contains(QStringLiteral("<sub><i>θ</i></sub>")));
    }

    void theExportDialogCopiesAndACancelLeavesTheOldFile() {
        auto dialog = std::make_unique<ExportDialog>(window_->session(), window_->files(),
                                                     window_->panes().arrangement(), Arrangement{}, nullptr);
        dialog->start({});
        QTRY_COMPARE_WITH_TIMEOUT(QApplication::clipboard()->image().size(), QSize(960, 640), test::patienceMs);
        writeAtomically(path("film.gif"), "old");
        dialog->start(path("film.gif"));
        QTest::qWait(100);
        dialog.reset();
        QCOMPARE(test::contentOf(path("film.gif")), "old");
    }

    void theStudyDialogFillsItsTable() {
        StudyDialog dialog(window_->document().setup(), {}, nullptr);
        for (QLineEdit* line : dialog.findChildren<QLineEdit*>())
            if (line->accessibleName() == u"Folder")
                line->setText(sandbox_->file("study"));
        for (QPushButton* button : dialog.findChildren<QPushButton*>())
            if (button->isDefault())
                button->click();
        QTRY_COMPARE_WITH_TIMEOUT(dialog.findChild<QTableWidget*>()->rowCount(), 5, test::patienceMs);
        VERIFY_CONTAINS(test::contentOf(path("study/table.md")), "| second-order |");
    }

private:
    Path path(const char* name) const { return sandbox_->file(name).toStdString(); }

    std::optional<test::Sandbox> sandbox_;
    std::optional<test::Window> window_;
};

QTEST_MAIN(KeepingTest)
#include "keeping_test.moc"
