#include "core/io/stores/model_file.h"
#include "core/study/study.h"
#include "tests/support/window_fixture.h"
#include "ui/files/import_dialog.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include <QPushButton>
#include <numbers>

using namespace odescope;

namespace {

Polyline ring(double radius) {
    Polyline points;
    for (int i = 0; i <= 60; ++i)
        points.push_back({radius * std::cos(i * std::numbers::pi / 30), radius * std::sin(i * std::numbers::pi / 30)});
    return points;
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        sandbox_.emplace();
        window_.emplace();
        QVERIFY(window_->settle());
    }

    void cleanup() { window_.reset(); }

    void drawnRingsAreLearnedWithZeroAugmentation() {
        test::Window& window = *window_;
        window.click("Clear data");
        QVERIFY(window.settle());
        QCOMPARE(window.document().setup().dataset->size(), 0);
        window.click("Probe");
        window.drag(0, {{2.2, 2.2}});
        window.click("Spray class 0");
        QVERIFY(window.settle());
        window.drag(0, ring(0.8));
        window.click("Spray class 1");
        window.drag(0, ring(1.9));
        const Dataset& drawn = *window.document().setup().dataset;
        QVERIFY(drawn.size() > 300);
        for (int row = 0; row < drawn.size(); ++row)
            VERIFY_NEAR(std::hypot(drawn.inputs(row, 0), drawn.inputs(row, 1)), drawn.labels[row] == 0 ? 0.8 : 1.9,
                        0.35);

        window.click("Augment: Zero");
        window.click("Play");
        QVERIFY(window.settle());
        QCOMPARE(window.document().experiment().model.stateSize(), 3);
        QVERIFY(window.document().snapshot()->test.accuracy > 0.99);
        QTRY_VERIFY(window.named<QLabel>(QStringLiteral("Step, loss, accuracy and NFE"))
                        ->text()
                        .contains(percent(window.document().snapshot()->test.accuracy)));
    }

    void closesInMidTraining() {
        window_->document().set("training.steps", std::int64_t{10'000'000});
        window_->click("Play");
        QTRY_VERIFY_WITH_TIMEOUT(window_->figure(0).shownStep() > 20, test::patienceMs);
        test::answerWith(QMessageBox::Cancel);
        QVERIFY(!window_->close());
        QVERIFY(window_->document().playing());
        test::answerWith(QMessageBox::Discard);
        QVERIFY(window_->close());
    }

    void strokesAreUndoneWholeWhileTrainingRuns() {
        test::Window& window = *window_;
        Document& document = window.document();
        document.set("training.steps", std::int64_t{10'000'000});
        window.click("Play");
        const Dataset before = *document.setup().dataset;
        window.click("Eraser");
        window.drag(0, ring(2));
        const int left = document.setup().dataset->size();
        QVERIFY(left >= 500 && left < 600);
        QTRY_COMPARE_WITH_TIMEOUT(document.snapshot()->dataset->size(), left, test::patienceMs);
        window.click("Undo");
        QVERIFY(*document.setup().dataset == before);
        window.click("Redo");
        QCOMPARE(document.setup().dataset->size(), left);
        QVERIFY(document.playing() && document.runs().all().size() == 1);
    }

    void stepResetAndSeedDoWhatTheySay() {
        test::Window& window = *window_;
        const std::vector<float> first = window.document().snapshot()->model.weights;
        window.click("Step");
        QVERIFY(window.settle());
        QCOMPARE(window.figure(1).shownStep(), 1);
        window.click("Order: Second");
        QCOMPARE(window.document().runs().all().size(), 2);
        window.click("Undo");
        QCOMPARE(window.document().snapshot()->step(), 1);
        window.click("Reset");
        QVERIFY(window.document().snapshot()->model.weights == first);
        window.click("New seed");
        QVERIFY(window.document().snapshot()->model.weights != first);
    }

    void meaninglessChoicesAreGreyedWithTheReason() {
        window_->click("Task: Density");
        const auto* const zero = window_->named<QAbstractButton>(QStringLiteral("Augment: Zero"));
        QVERIFY(!zero->isEnabled());
        VERIFY_CONTAINS(zero->toolTip().toStdString(), "cannot be augmented");
    }

    void flowMatchingBringsItsSettingsAndExportsSamples() {
        test::Window& window = *window_;
        Document& document = window.document();
        document.chooseGenerator(Generator::Checkerboard);
        window.click("Task: Density");
        QVERIFY(document.experiment().data.darkOnly);
        const Experiment likelihood = document.experiment();
        window.click("Train by: Flow matching");
        QVERIFY(matchesFlow(document.experiment()));
        QCOMPARE(document.experiment().model.field.hidden, Widths(3, 64));
        QCOMPARE(document.setup().dataset->size(), 20'000);
        document.undo();
        QCOMPARE(document.experiment().model.field.hidden, likelihood.model.field.hidden);
        document.redo();
        window.click("Train by: OT");
        QCOMPARE(document.experiment().training.coupling, Coupling::Optimal);

        QVERIFY(window.settle());
        const QString file = sandbox_->file("samples.csv");
        QVERIFY(window.files().exportSamples(file, 123));
        QCOMPARE(std::ranges::count(test::contentOf(file.toStdString()), '\n'), 124);
        window.click("Task: Classify");
        QVERIFY(!matchesFlow(document.experiment()) && document.setup().dataset->hasClasses());
        QCOMPARE(document.experiment().task, Task::Classification);
    }

    void badFilesAndSettingsLeaveTheWorkAlone() {
        test::Window& window = *window_;
        const odescope::Setup before = window.document().setup();
        for (const char* name : {"cut.safetensors", "cut.odescope", "cut.json", "cut.csv"}) {
            writeAtomically(sandbox_->file(name).toStdString(), "{\"a\n");
            window.files().open(sandbox_->file(name));
            VERIFY_CONTAINS(window.banner().message().toStdString(), name);
        }
        window.click("Training");
        auto* const batch = window.named<QLineEdit>(QStringLiteral("Batch size"));
        batch->selectAll();
        QTest::keyClicks(batch, QStringLiteral("-3"));
        QTest::keyClick(batch, Qt::Key_Return);
        VERIFY_CONTAINS(window.banner().message().toStdString(), "training.batch is -3");
        QCOMPARE(batch->text(), QStringLiteral("128"));
        QVERIFY(window.document().experiment() == before.experiment &&
                window.document().setup().dataset == before.dataset);
    }

    void divergenceIsExplained() {
        Document& document = window_->document();
        document.set("model.field.activation", std::string("softplus"));
        document.set("training.optimizer", std::string("sgd"));
        document.set("training.learning_rate", 1e3);
        window_->click("Play");
        QVERIFY(window_->settle());
        VERIFY_CONTAINS(window_->banner().message().toStdString(), "last good weights");
        QVERIFY(std::isfinite(document.snapshot()->test.loss));
    }

    void aMotionIsDrawnWithItsTimesAndLearnedAndErased() {
        test::whenAsked([](QWidget& dialog) {
            for (QPushButton* button : dialog.findChildren<QPushButton*>())
                if (button->text().startsWith(u"Draw motions"))
                    button->click();
        });
        window_->click("Task: Dynamics");
        QVERIFY(window_->settle());
        LiveFigure& plane = window_->figure(1);
        const auto pixelAt = [port = plane.viewport(0)](int i) {
            return port.toPixel({1.5 * std::cos(i / 8.0), 1.5 * std::sin(i / 8.0)}).toPoint();
        };
        QTest::mousePress(&plane, Qt::LeftButton, {}, pixelAt(0));
        for (int i = 1; i <= 50; ++i)
            QTest::mouseMove(&plane, pixelAt(i), 40);
        QTest::mouseRelease(&plane, Qt::LeftButton, {}, pixelAt(50));
        const Timeline timeline = window_->document().setup().dataset->timeline;
        QVERIFY(timeline.size() == 1 && timeline.times.size() == 51);
        VERIFY_NEAR(timeline.times.back(), 2, 0.1);

        window_->document().setPlaying(true);
        QVERIFY(window_->settle());
        VERIFY_BELOW(window_->document().snapshot()->test.loss, 0.01);
        window_->click("Eraser");
        window_->drag(1, {{0, 1.5}});
        QCOMPARE(window_->document().setup().dataset->size(), 0);
        window_->document().undo();
        QCOMPARE(window_->document().setup().dataset->size(), 51);
    }

    void aTableIsImportedWithTheChosenTarget() {
        std::string table = "age;weight;kind\n";
        for (int row = 0; row < 40; ++row)
            table += fmt::format("{};{},5;{}\n", row / 2, 2 * row, row % 2 == 0 ? "cat" : "dog");
        writeAtomically(sandbox_->file("pets.csv").toStdString(), table);
        test::whenAsked([](QWidget& dialog) {
            for (QComboBox* box : dialog.findChildren<QComboBox*>())
                if (box->accessibleName() == u"Use of column 2")
                    QTest::keyClick(box, Qt::Key_Down);
            for (QComboBox* box : dialog.findChildren<QComboBox*>())
                if (box->accessibleName() == u"Use of column 3")
                    QTest::keyClick(box, Qt::Key_End);
            static_cast<ImportDialog&>(dialog).accept();
        });
        window_->files().open(sandbox_->file("pets.csv"));
        QVERIFY(window_->settle());
        QCOMPARE(choiceName(window_->document().experiment(), "task"), "regression");
        QCOMPARE(window_->figure(0).figure().panels[0].xName, QStringLiteral("age"));
        VERIFY_NEAR(window_->figure(0).figure().panels[0].window.high[1], 78.5, 12);
    }

    void aSavedModelOpensAndTrainsOn() {
        test::Window& window = *window_;
        window.document().set("training.steps", std::int64_t{30});
        window.click("Play");
        QVERIFY(window.settle());
        const SharedSnapshot trained = window.document().snapshot();
        QVERIFY(window.files().saveModel(sandbox_->file("m.safetensors")));
        window.click("Moons");
        window.files().open(sandbox_->file("m.safetensors"));
        QVERIFY(window.settle());
        QVERIFY(window.document().snapshot()->model.weights == trained->model.weights);
        QCOMPARE(window.document().snapshot()->test.loss, trained->test.loss);
        window.click("Play");
        QVERIFY(window.settle());
        QVERIFY(window.document().snapshot()->test.loss < trained->test.loss);
    }

    void thePenDrawsFunctionsAndCurves() {
        test::Window& window = *window_;
        window.click("Reflection");
        QVERIFY(window.settle());
        window.drag(0, {{-1.05, 0.5}, {0, 0.5}, {1.05, 0.5}});
        for (const double target : window.document().setup().dataset->targets.values())
            VERIFY_NEAR(target, 0.5, 0.02);
        window.click("Tracking");
        QVERIFY(window.settle());
        window.drag(0, ring(0.6));
        const Points& curve = window.document().experiment().data.curve;
        QVERIFY(curve.size() > 10 && curve.front() == curve.back());
        for (const std::vector<double>& point : curve)
            VERIFY_NEAR(std::hypot(point[0], point[1]), 0.6, 0.03);
    }

    void theProbeFollowsTheMouseIntoOtherViews() {
        test::Window& window = *window_;
        window.document().setDepth(0);
        window.drag(0, {*window.figure(0).figure().panels[0].probe, {0, 0}, {0.3, 1.5}});
        QVERIFY(window.settle());
        QCOMPARE(window.document().setup().dataset->size(), 1000);
        const Point inFlow = std::get<Dots>(window.figure(1).figure().panels[0].marks.back()).dots[0].at;
        VERIFY_NEAR(inFlow[0], 0.3, 0.02);
        VERIFY_NEAR(inFlow[1], 1.5, 0.02);
    }

    void draggingTheChartGoesBackAndResumesWithTheSameBits() {
        test::Window& window = *window_;
        window.document().set("training.steps", std::int64_t{60});
        window.click("Play");
        QVERIFY(window.settle());
        const std::vector<float> last = window.document().snapshot()->model.weights;
        const double height = window.figure(2).viewport(0).window.at(0, 0.5)[1];
        window.drag(2, {{50, height}, {20, height}});
        QVERIFY(window.settle());
        QCOMPARE(window.figure(0).shownStep(), 20);
        window.click("Resume from here");
        QVERIFY(window.settle());
        QCOMPARE(window.document().runs().all().size(), 2);
        QVERIFY(window.document().snapshot()->model.weights == last);
    }

    void theUsualFourShareTheirDataAndAxes() {
        test::Window& window = *window_;
        window.document().set("training.steps", std::int64_t{20});
        window.click("Runs");
        window.click("Compare the usual four");
        QVERIFY(window.settle());
        window.drag(0, {{-2, 2}});
        QVERIFY(window.settle());
        const std::vector<Panel>& panels = window.figure(1).figure().panels;
        QCOMPARE(panels.size(), 4);
        QCOMPARE(panels[3].title, QStringLiteral("Second order"));
        const StudyResults ofStudy = variantsOf(
            {.base = test::presetProblem("annuli-plain").model.experiment, .strategies = usualFourStrategies()});
        for (int i = 0; i < 4; ++i)
            QVERIFY(window.document().runs().active()[i]->setup.experiment.model == ofStudy[i].experiment.model);
        for (const Panel& panel : panels)
            QVERIFY(panel.window.low == panels[0].window.low && panel.window.high == panels[0].window.high);
        for (const RunEntry* entry : window.document().runs().active())
            QVERIFY(entry->status.latest->step() == 20 && entry->status.latest->dataset->size() > 1000);
    }

private:
    std::optional<test::Sandbox> sandbox_;
    std::optional<test::Window> window_;
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
