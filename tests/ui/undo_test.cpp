#include "tests/support/window_fixture.h"
#include "ui/lessons/lesson_panel.h"

#include <QRegularExpression>
#include <QTableWidget>

#include <set>

using namespace odescope;

/// No action loses a run: each undoes and redoes exactly, and lessons leave the user's work alone.
class UndoTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        sandbox_.emplace();
        window_.emplace().document().set("training.steps", std::int64_t{12});
        window_->click("Runs");
        QVERIFY(window_->settle());
    }

    void cleanup() { window_.reset(); }

    void everyKindOfActionUndoesAndRedoesExactly() {
        test::Window& window = *window_;
        Document& document = window.document();
        const std::vector<std::function<void()>> actions{
            [&] { window.click("Augment: Zero"); },
            [&] { window.click("Play"); },
            [&] { window.press(Qt::Key_4, Qt::ControlModifier); },
            [&] {
                window.drag(0, {{-2, 2}, {-1.5, 2}});
            },
            [&] { window.click("Step"); },
            [&] { clickInRuns(2, 0); },
            [&] { clickInRuns(1, 5); },
            [&] { window.press(Qt::Key_R, Qt::ControlModifier); },
            [&] { clickInRuns(0, 1); },
            [&] { document.set("training.learning_rate", 0.1); },
            [&] {
                document.lookBack(5);
                window.click("Resume from here");
            },
            [&] { window.click("Clear data"); },
            [&] { window.click("Moons"); },
            [&] { window.files().open(QStringLiteral("reflection-zero")); }};
        std::vector<QStringList> states{window.fingerprint()};
        for (const auto& action : actions) {
            action();
            QVERIFY(window.settle());
            QVERIFY2(window.fingerprint() != states.back(), qPrintable(QString::number(states.size())));
            states.push_back(window.fingerprint());
        }
        for (size_t i = actions.size(); i > 0; --i) {
            window.press(Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(window.fingerprint(), states[i - 1]);
        }
        for (size_t i = 1; i <= actions.size(); ++i) {
            window.press(Qt::Key_Y, Qt::ControlModifier);
            QCOMPARE(window.fingerprint(), states[i]);
        }
    }

    void aRunThatComesBackTrainsOnWithTheSameBits() {
        train();
        train();
        const std::vector<float> unbroken = window_->document().snapshot()->model.weights;
        window_->click("Undo");
        window_->click("Reset");
        window_->click("Undo");
        QCOMPARE(window_->document().snapshot()->step(), 12);
        train();
        QVERIFY(window_->document().snapshot()->model.weights == unbroken);
    }

    void undoInMidTrainingKeepsWhatWasTrainedForRedo() {
        Document& document = window_->document();
        train();
        document.set("training.steps", std::int64_t{10'000'000});
        const QStringList before = window_->fingerprint();
        document.compareUsualFour();
        QTRY_VERIFY_WITH_TIMEOUT(document.snapshot()->step() > 5, test::patienceMs);
        document.undo();
        QCOMPARE(window_->fingerprint(), before);
        document.redo();
        QVERIFY(document.snapshot()->step() > 5 && document.runs().active().size() == 4);
    }

    void anActionThatIsRefusedOrDoesNothingIsNoStep() {
        Document& document = window_->document();
        window_->click("Augment: Zero");
        window_->click("Undo");
        document.set("training.batch", std::int64_t{-1});
        document.reset();
        document.setPlaying(false);
        document.selectRun(document.runs().selected().id);
        document.removeRun(document.runs().selected().id);
        QVERIFY(document.undoHistory().past().size() == 1 && document.undoHistory().future().size() == 1);
    }

    void manyRunsAllStayUnderNamesOfTheirOwnAndHoldNoThreads() {
        Document& document = window_->document();
        for (int i = 0; i < 12; ++i) {
            train();
            i == 5 ? document.compareUsualFour() : document.chooseGenerator(Generator::Moons);
            QVERIFY(window_->settle());
            document.selectRun(document.runs().all().front().id);
            document.newSeed();
        }
        const size_t runs = document.runs().all().size();
        // Twelve trained, eleven on Moons, the usual four, and the last new seed.
        QCOMPARE(runs, 28);
        std::set<QString> names;
        for (const RunEntry& run : document.runs().all())
            names.insert(run.name);
        QCOMPARE(names.size(), runs);
        const QString last = document.runs().all().back().name;
        document.removeRun(document.runs().all().front().id);
        QCOMPARE(document.runs().all().back().name, last);
        QTRY_COMPARE_WITH_TIMEOUT(document.runs().scheduler().threads(), 0, test::patienceMs);

        const QStringList saved = window_->fingerprint();
        QVERIFY(window_->files().saveWorkspace(sandbox_->file("many.odescope")));
        test::Window other;
        other.files().open(sandbox_->file("many.odescope"));
        const auto withoutWeights = [](const QStringList& lines) {
            return QStringList(lines).replaceInStrings(QRegularExpression(", weights .*"), {});
        };
        QCOMPARE(withoutWeights(other.fingerprint()), withoutWeights(saved));
    }

    void clearDataLeavesAnEmptySheetAndKeepsTheRun() {
        train();
        window_->click("Clear data");
        QVERIFY(window_->settle());
        const Panel& sheet = window_->figure(0).figure().panels[0];
        VERIFY_CONTAINS(sheet.notice.toStdString(), "No data yet");
        QVERIFY(
            std::ranges::none_of(sheet.marks, [](const Mark& mark) { return std::holds_alternative<HeatMap>(mark); }));
        const RunSet& runs = window_->document().runs();
        QVERIFY(runs.selected().metrics().empty() && runs.selected().status.latest->step() == 0);
        QVERIFY(runs.all()[0].status.latest->step() == 12 && runs.all()[0].setup.dataset->size() == 1000);
    }

    void memoryIsBoundedByThinningAndNoRunOrCurveGoes() {
        Document& document = window_->document();
        document.set("training.steps", std::int64_t{100});
        document.budget.histories = 40 * document.snapshot()->bytes();
        std::vector<std::vector<float>> weights;
        for (int i = 0; i < 5; ++i) {
            train();
            weights.push_back(document.snapshot()->model.weights);
            document.newSeed();
        }
        size_t between = 0;
        for (int i = 0; i < 5; ++i) {
            const History history = document.runs().all()[i].history();
            QVERIFY(history.snapshots.back()->model.weights == weights[i] && history.snapshots.front()->step() == 0);
            QCOMPARE(history.metrics.size(), 100);
            between += history.snapshots.size() - 2;
        }
        QVERIFY(between >= 10 && between <= 40);

        document.budget.undo = 10 * document.setup().dataset->bytes();
        for (int i = 0; i < 30; ++i)
            document.newSeed();
        const size_t steps = document.undoHistory().past().size();
        QVERIFY(steps >= document.budget.surelyUndone && steps <= 10 && document.runs().all().size() == 6);
    }

    void aLessonLeavesTheUsersWorkAndFileAlone() {
        test::Window& window = *window_;
        for (int i = 0; i < 7; ++i) {
            window.click("New seed");
            train();
        }
        window.panes().arrange({{{ViewKind::Space}}});
        window.document().setDepth(0.25);
        QVERIFY(window.files().saveWorkspace(sandbox_->file("seven.odescope")));
        const std::string file = test::contentOf(sandbox_->file("seven.odescope").toStdString());
        const QStringList own = window.fingerprint();

        window.lesson().open(builtInLessons()[0].path);
        for (int i = 0; i < 10; ++i)
            window.press(Qt::Key_PageDown);
        QVERIFY(window.windowTitle().startsWith(u"Lesson: 4") && window.document().undoHistory().past().empty());
        bool asked = false;
        test::whenAsked([&](QWidget& dialog) {
            asked = true;
            dialog.close();
        });
        window.press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(asked && test::contentOf(sandbox_->file("seven.odescope").toStdString()) == file);

        window.click("All lessons");
        QCOMPARE(window.fingerprint(), own);
        QVERIFY(window.windowTitle().startsWith(u"seven.odescope") && !window.document().modified() &&
                !window.lesson().isOpen());
        QVERIFY(window.figure(0).options().kind == ViewKind::Space && window.document().depth() == 0.25);
        window.click("Undo");
        QCOMPARE(window.document().snapshot()->step(), 0);
    }

    void backFindsAStepAsItWasLeft() {
        test::Window& window = *window_;
        window.lesson().open(builtInLessons()[4].path);
        QVERIFY(window.settle());
        const QStringList begun = window.fingerprint();
        window.drag(0, {{-2, 2}, {-1.5, 2}});
        const QStringList drawn = window.fingerprint();
        QVERIFY(drawn != begun);
        for (const Qt::Key key : {Qt::Key_PageDown, Qt::Key_PageDown, Qt::Key_PageUp, Qt::Key_PageUp})
            window.press(key);
        QCOMPARE(window.fingerprint(), drawn);

        window.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(!window.document().inLesson());
        test::answerWith(QMessageBox::Cancel);

        QVERIFY(!window.close());
        window.lesson().open(builtInLessons()[4].path);
        QCOMPARE(window.fingerprint(), drawn);
        window.click("Undo");
        QCOMPARE(window.fingerprint(), begun);
    }

    void closingOffersToSaveEveryStepThatWasChanged() {
        test::Window& window = *window_;
        QVERIFY(window.files().saveWorkspace(sandbox_->file("own.odescope")));
        window.lesson().open(builtInLessons()[5].path);
        QVERIFY(window.files().saveWorkspace(sandbox_->file("step.odescope")));
        window.click("Order: Second");
        window.press(Qt::Key_PageDown);
        test::answerWith(QMessageBox::Save);
        QVERIFY(window.close());
        const Workspace saved = readWorkspace(sandbox_->file("step.odescope").toStdString());
        QCOMPARE(saved.runs[saved.selected].history.snapshots.back()->model.experiment.model.order.degree, 2);
    }

    void aStepKeepsItsWorkWhenItsAuthorChangesItsWords() {
        const auto write = [&](const char* words) {
            writeAtomically(
                sandbox_->file("mine.json").toStdString(),
                fmt::format(
                    R"({{"steps": [{{"text": "{}", "preset": "annuli-plain", "play": false, "views": [["input"]]}}]}})",
                    words));
            window_->files().open(sandbox_->file("mine.json"));
        };
        write("before");
        window_->click("Step");
        const QStringList stepped = window_->fingerprint();
        write("after");
        QCOMPARE(window_->fingerprint(), stepped);
    }

    void aDrawingStaysInTheListEvenIfNothingWasTrainedOnIt() {
        window_->drag(0, {{-2, 2}});
        window_->click("Augment: Zero");
        const auto drawing = window_->document().setup().dataset;
        window_->click("Moons");
        QVERIFY(window_->document().runs().all().size() == 2 &&
                window_->document().runs().all()[0].setup.dataset == drawing);
    }

    void closingInALessonAsksAboutTheWorkBehindIt() {
        train();
        window_->lesson().open(builtInLessons()[0].path);
        test::answerWith(QMessageBox::Cancel);
        QVERIFY(!window_->close());
        QCOMPARE(window_->document().snapshot()->step(), 12);
    }

private:
    void train() {
        window_->click("Play");
        QVERIFY(window_->settle());
    }

    /// Column 0 is the tick, 1 the name and 5 the ×.
    void clickInRuns(int run, int column) {
        auto* const table = window_->named<QTableWidget>(QStringLiteral("Runs"));
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualItemRect(table->item(2 * run, column)).center());
    }

    std::optional<test::Sandbox> sandbox_;
    std::optional<test::Window> window_;
};

QTEST_MAIN(UndoTest)
#include "undo_test.moc"
