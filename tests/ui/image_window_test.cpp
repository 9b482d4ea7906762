#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/tasks/logits.h"
#include "core/train/batch_solver.h"
#include "core/train/score.h"
#include "core/train/trainer.h"
#include "tests/support/image_files.h"
#include "tests/support/window_fixture.h"
#include "ui/document/opening.h"

#include <QLabel>

using namespace odescope;

namespace {

template <class Kind>
std::vector<Kind> marksOf(const LiveFigure& figure) {
    std::vector<Kind> marks;
    for (const Mark& mark : figure.figure().panels[0].marks)
        if (const auto* const wanted = std::get_if<Kind>(&mark))
            marks.push_back(*wanted);
    return marks;
}

enum { Gallery, Channels, Flow, Charts, Confusion };

} // namespace

class ImageWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderIsTrainedShownAndKept() {
        const test::Sandbox sandbox;
        const Path folder = sandbox.file("pictures").toStdString();
        test::writePictures(folder, test::stripedImages(60, 3, {8, 6}, 3));
        test::Window window;
        Document& document = window.document();
        window.files().open(text(folder.string()));
        window.click("Augment: Zero");
        document.set("training.steps", std::int64_t{4});
        window.click("Play");
        QVERIFY(window.settle() && window.banner().message().isEmpty());

        const Model model = document.snapshot()->model;
        const TrainingData data(model, *document.setup().dataset);
        ThreadPool pool(1);
        const Outcome truth = BatchSolver(pool).solve(model, data.samples, {.rows = data.split.test});
        Grid<float> counts(3, 3);
        for (int i = 0; i < truth.size(); ++i)
            ++counts(2 - data.samples.labels[data.split.test[i]], mostLikely(truth.outputs.row(i)));
        QVERIFY(marksOf<HeatMap>(window.figure(Confusion))[0].values == counts);

        // A click chooses the image, and under zero augmentation its first state is the image and empty channels.
        const HeatMap third = marksOf<HeatMap>(window.figure(Gallery))[2];
        window.drag(Gallery, {third.box.at(0.5, 0.5)});
        QVERIFY(window.settle());
        const std::vector<HeatMap> deep = marksOf<HeatMap>(window.figure(Channels));
        QVERIFY(deep.size() == 1 + 18 && deep[0].image == third.image);
        window.named<QSlider>(QStringLiteral("Depth"))->setValue(0);
        QVERIFY(window.settle());
        const std::vector<HeatMap> first = marksOf<HeatMap>(window.figure(Channels));
        VERIFY_NEAR(first[1].values(7, 2), model.encoding.inputs.encode(0, qRed(third.image.pixel(2, 0)) / 255.0),
                    1e-5);
        QVERIFY(first[9].values == Grid<float>(8, 6) && deep[9].values != first[9].values);
        QCOMPARE(marksOf<Dots>(window.figure(Flow))[0].dots.size(), data.split.test.size());

        QVERIFY(!window.files().exportData(sandbox.file("a.csv")));
        QVERIFY(window.files().saveWorkspace(sandbox.file("a.odescope")));
        std::filesystem::remove_all(folder);
        test::Window other;
        other.files().open(sandbox.file("a.odescope"));
        QVERIFY(other.settle() && *other.document().setup().dataset == *document.setup().dataset);
        QVERIFY(marksOf<HeatMap>(other.figure(Channels))[1].values == first[1].values);
    }

    void aMovingDepthShowsOneModelWhileTrainingGoesOn() {
        const test::Sandbox sandbox;
        const Path folder = sandbox.file("pictures").toStdString();
        test::writePictures(folder, test::stripedImages(30, 3, {8, 6}, 3));
        Document document;
        const Source source = openSource(folder.string(), {});
        document.open(openRun(folder, source, document.setup(), {}).start, false);
        document.set("training.steps", std::int64_t{1'000'000});
        document.setPlaying(true);
        const auto pictured = [&] { return document.stage({}, false).subjects[0].snapshot; };
        QTRY_VERIFY_WITH_TIMEOUT(document.lastStep() >= 2, test::patienceMs);
        const auto moving = connect(&document, &Document::progressed, [&] { document.setDepth(1 - document.depth()); });
        document.setDepth(0);
        const SharedSnapshot held = pictured();
        const double seconds = document.snapshot()->seconds;
        QTRY_VERIFY_WITH_TIMEOUT(document.snapshot()->seconds > 3 * seconds, test::patienceMs);
        QVERIFY(pictured() == held);
        disconnect(moving);
        QTRY_VERIFY_WITH_TIMEOUT(pictured() != held, test::patienceMs);
    }

    void fashionBringsItsOwnModelAndPanesAndGivesThemBack() {
        const test::Sandbox sandbox;
        test::Window window({1440, 900});
        const Experiment before = window.document().experiment();
        window.click("Fashion-MNIST");
        QCOMPARE(window.document().snapshot()->model.weights.size(), 6160);
        QCOMPARE(window.figure(Confusion).options().kind, ViewKind::Confusion);
        window.click("Play");
        QTRY_VERIFY_WITH_TIMEOUT(
            window.named<QLabel>(QStringLiteral("Step, loss, accuracy and NFE"))->text().contains(u" left"),
            test::patienceMs);
        window.click("Annuli");
        QVERIFY(window.document().experiment() == before && window.panes().panes().size() == 3);
        QVERIFY(window.settle());
    }
};

QTEST_MAIN(ImageWindowTest)
#include "image_window_test.moc"
