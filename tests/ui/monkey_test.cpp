#include "core/base/random.h"
#include "tests/support/image_files.h"
#include "tests/support/window_fixture.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/composer.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/panels/equations_dialog.h"

#include <QPushButton>
#include <QWheelEvent>

using namespace odescope;

namespace {

/// Does whatever a user can do without a dialog.
class Monkey {
public:
    Monkey(test::Window& window, int seed) : window_(window), document_(window.document()), random_(seed) {
        test::writePictures(pictures_.path().toStdString(), test::stripedImages(20, 1, {6, 5}, 3));
    }

    void act() {
        const std::array<std::function<void()>, 12> acts{
            [&] { pressButton(); },
            [&] { pressButton(); },
            [&] { changeSetting(); },
            [&] { dragSomewhere(); },
            [&] { dragSomewhere(); },
            [&] { pick(window_.panes().panes())->setKind(pick(allViews()).kind); },
            [&] { random_.below(2) == 0 ? document_.undo() : document_.redo(); },
            [&] { document_.setPlaying(random_.below(5) > 0); },
            [&] { document_.setDepth(random_.uniform()); },
            [&] { document_.lookBack(random_.below(document_.lastStep() + 1)); },
            [&] { manageRuns(); },
            [&] { doSomethingRare(); }};
        pick(acts)();
        QTest::qWait(random_.below(3));
    }

private:
    template <class Container>
    typename Container::value_type pick(const Container& options) {
        return options[random_.below(count(options))];
    }

    void pressButton() {
        QList<QAbstractButton*> buttons = window_.centralWidget()->findChildren<QAbstractButton*>();
        buttons.removeIf([](const QAbstractButton* button) {
            return !button->isVisible() || !button->isEnabled() || button->findChild<QObject*>() ||
                   button->accessibleName().startsWith(u"Open") ||
                   QStringList{"CSV", "Folder", "Fashion-MNIST", "View", "Layers, axes and export"}.contains(
                       button->accessibleName());
        });
        // The one dialog behind a button offers equations or a blank sheet, and either will do.
        QTimer answer;
        QObject::connect(&answer, &QTimer::timeout, [draws = buttons.size() % 2 == 0] {
            if (auto* const dialog = qobject_cast<EquationsDialog*>(QApplication::activeModalWidget()))
                for (QPushButton* button : dialog->findChildren<QPushButton*>())
                    if (button->text().startsWith(draws ? u"Draw" : u"Make"))
                        button->click();
        });
        answer.start(20);
        QTest::mouseClick(pick(buttons), Qt::LeftButton);
    }

    void changeSetting() {
        const Setting& setting = schema()[random_.below(count(schema()))];
        if (setting.key == "data.generator")
            return;
        if (setting.kind == SettingKind::Flag)
            document_.set(setting.key, random_.below(2) == 0);
        else if (setting.kind == SettingKind::Choice)
            document_.set(setting.key, std::string(pick(setting.choices).name));
        else if (setting.kind == SettingKind::Integer)
            document_.set(
                setting.key,
                std::int64_t{setting.key.ends_with("steps") && setting.key != "solver.steps" ? 300 : random_.below(5)});
        else if (setting.kind == SettingKind::Number)
            document_.set(setting.key, pick(std::array{0.0, 0.003, 0.1, 0.5, 2.0}));
        else if (setting.kind == SettingKind::WidthList)
            document_.set(setting.key, Widths(random_.below(3), 1 + random_.below(9)));
    }

    void dragSomewhere() {
        LiveFigure& figure = pick(window_.panes().panes())->figure();
        const auto anywhere = [&] {
            return QPoint(random_.below(figure.width() + 40) - 20, random_.below(figure.height() + 40) - 20);
        };
        const Qt::MouseButton button = random_.below(5) > 0 ? Qt::LeftButton : Qt::MiddleButton;
        if (!figure.isVisible())
            return;
        QWheelEvent wheel(anywhere(), {}, {}, {0, random_.below(4) == 0 ? random_.below(2000) - 1000 : 0}, Qt::NoButton,
                          {}, Qt::NoScrollPhase, false);
        if (wheel.angleDelta().y() != 0)
            QApplication::sendEvent(&figure, &wheel);
        QHelpEvent tip(QEvent::ToolTip, anywhere(), {});
        QApplication::sendEvent(&figure, &tip);
        QTest::mousePress(&figure, button, {}, anywhere());
        QTest::mouseMove(&figure, anywhere());
        QTest::mouseRelease(&figure, button, {}, anywhere());
    }

    void manageRuns() {
        const int id = document_.runs().all()[random_.below(count(document_.runs().all()))].id;
        const int what = random_.below(4);
        what == 0   ? document_.selectRun(id)
        : what == 1 ? document_.removeRun(id)
                    : document_.setRunActive(id, what == 2);
    }

    void doSomethingRare() {
        const int what = random_.below(16);
        if (what == 0)
            document_.compareUsualFour();
        else if (what == 1)
            window_.session().setTheme({!window_.session().theme().dark});
        else if (what == 2)
            window_.resize(700 + random_.below(700), 500 + random_.below(400));
        else if (what == 3)
            window_.panes().arrange(defaultArrangement(document_.experiment()));
        else if (what == 4)
            window_.files().open(pick(QStringList{"density-crossing", "annuli-adaptive-depth", "tracking-circle",
                                                  "reflection-data-control"}));
        else if (what == 5)
            document_.resumeFromViewedStep();
        else if (what == 6)
            window_.files().open(pictures_.path());
        else if (what == 7)
            window_.lesson().open(pick(builtInLessons()).path);
        else if (what < 10)
            window_.lesson().turn(what == 8 ? 1 : -1);
        else if (what < 13)
            document_.leaveLesson();
    }

    test::Window& window_;
    Document& document_;
    Random random_;
    QTemporaryDir pictures_;
};

QString summaryOf(const Figure& figure) {
    QString summary = figure.caption;
    for (const Panel& panel : figure.panels)
        summary += panel.title + panel.note + panel.notice + panel.xName + panel.yName;
    return summary;
}

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void randomUseNeverCrashesHangsLosesWorkOrLeavesAStalePicture() {
        const int firstSeed = qEnvironmentVariableIntValue("ODESCOPE_FIRST_SEED");
        for (int seed = firstSeed; seed < firstSeed + 10; ++seed) {
            const test::Sandbox sandbox;
            test::Window window;
            Monkey monkey(window, seed);
            Document& document = window.document();
            // Thinning has a test of its own; here every kept step must come back.
            document.budget.histories = std::numeric_limits<size_t>::max();
            // The user's own work as it was last seen at rest, under each revision.
            std::map<int, QStringList> seen{{0, window.fingerprint()}};
            for (int i = 0; i < 300; ++i) {
                if (const int revision = document.undoHistory().revision();
                    !document.inLesson() && document.runs().settled())
                    seen[revision] = test::fingerprintOf(document.runs());
                else if (!document.inLesson() && revision > 0)
                    seen.erase(revision);
                monkey.act();
            }

            for (QAbstractButton* button : window.findChildren<QAbstractButton*>())
                if (button->accessibleName() == u"Play the depth" || button->accessibleName() == u"Replay training")
                    button->setChecked(false);
            window.document().setPlaying(false);
            QVERIFY(window.settle());
            // What is on screen is what composing the document from nothing gives.
            Composer composer(1);
            const Stage stage = window.document().stage(window.session().theme(), true);
            for (const Pane* pane : window.panes().panes()) {
                if (!pane->isVisible())
                    continue;
                Framing framing;
                const LiveFigure& figure = pane->figure();
                QCOMPARE(figure.shownStep(), window.document().snapshot()->step());
                QCOMPARE(summaryOf(figure.figure()),
                         summaryOf(composer.compose(stage, figure.options(), figure.panelSize(), framing)));
            }

            document.leaveLesson();
            std::vector<QStringList> states{window.fingerprint()};
            while (!document.undoHistory().past().empty()) {
                document.undo();
                states.push_back(window.fingerprint());
                if (const auto earlier = seen.find(document.undoHistory().revision()); earlier != seen.end())
                    QCOMPARE(states.back(), earlier->second);
            }
            QVERIFY(states.size() > 5 && document.undoHistory().revision() == 0);
            for (states.pop_back(); !states.empty(); states.pop_back()) {
                document.redo();
                QCOMPARE(window.fingerprint(), states.back());
            }
        }
    }
};

QTEST_MAIN(MonkeyTest)
#include "monkey_test.moc"
