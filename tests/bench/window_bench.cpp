#include "core/io/tables/table_columns.h"
#include "core/train/trainer.h"
#include "tests/support/window_fixture.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/composer.h"

#include <QElapsedTimer>
#include <QThread>

#include <fmt/format.h>
#include <list>
#include <sys/resource.h>

using namespace odescope;

namespace {

/// Notes the longest time that any one event took, which is how long the next had to wait.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        QElapsedTimer clock;
        clock.start();
        const bool result = QApplication::notify(receiver, event);
        if (QThread::currentThread() == thread())
            longestMs = std::max(longestMs, static_cast<double>(clock.nsecsElapsed()) / 1e6);
        return result;
    }

    double longestMs = 0;
};

/// Counts the paints of a figure that show something new.
class FrameCounter : public QObject {
public:
    explicit FrameCounter(LiveFigure& figure) {
        connect(&figure, &LiveFigure::refreshed, this, [this] { fresh_ = true; });
        figure.findChild<QWidget*>()->installEventFilter(this);
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        frames += event->type() == QEvent::Paint && std::exchange(fresh_, false) ? 1 : 0;
        return false;
    }

    bool awaitsPaint() const { return fresh_; }

    int frames = 0;

private:
    bool fresh_ = false;
};

void spin(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

rusage usage() {
    rusage result{};
    getrusage(RUSAGE_SELF, &result);
    return result;
}

double processorSeconds() {
    const rusage now = usage();
    return static_cast<double>(now.ru_utime.tv_sec + now.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(now.ru_utime.tv_usec + now.ru_stime.tv_usec);
}

/// The frame rate is that of the slowest of the given panes.
void report(TimedApplication& application, test::Window& window, const char* name, std::initializer_list<int> panes,
            int seconds = 3) {
    std::list<FrameCounter> counters;
    for (const int pane : panes)
        counters.emplace_back(window.figure(pane));
    application.longestMs = 0;
    const int step = window.document().lastStep();
    const double busy = processorSeconds();
    spin(1000 * seconds);
    fmt::print("| {} | {} | {:.0f} | {} | {:.1f} | {} |\n", name,
               std::ranges::min_element(counters, {}, &FrameCounter::frames)->frames / seconds, application.longestMs,
               (window.document().lastStep() - step) / seconds, 100 * (processorSeconds() - busy) / seconds,
               usage().ru_maxrss / 1024);
    std::fflush(stdout);
}

template <class Action>
double millisecondsOf(const Action& action) {
    QElapsedTimer clock;
    clock.start();
    action();
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

template <class Condition>
void spinUntil(const Condition& holds) {
    while (!holds())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// From a press of the brush to the paint that shows its points; the median of several.
double strokeMs(test::Window& window) {
    std::array<double, 9> times{};
    for (double& time : times) {
        spin(250);
        const FrameCounter counter(window.figure(0));
        const auto rows = [&] {
            const std::vector<Mark>& marks = window.figure(0).figure().panels[0].marks;
            return std::get<Dots>(*std::ranges::find(marks, Mark(Dots()).index(), &Mark::index)).dots.size();
        };
        const size_t before = rows();
        time = millisecondsOf([&] {
            window.drag(0, {{2, 2}});
            spinUntil([&] { return rows() != before && !counter.awaitsPaint(); });
        });
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// What one trained setup costs in each view, and as a workspace.
std::vector<double> costsOf(test::Window& window, const QString& file) {
    std::vector<double> times;
    for (const ViewInfo& view : allViews()) {
        Composer composer(1);
        Framing framing;
        const Stage stage = window.document().stage({}, true);
        times.push_back(millisecondsOf([&] { composer.compose(stage, {view.kind}, {500, 450}, framing); }));
    }
    times.push_back(millisecondsOf([&] { window.files().saveWorkspace(file); }));
    times.push_back(millisecondsOf([&] { window.files().open(file); }));
    return times;
}

void reportCosts(test::Window& window, const test::Sandbox& sandbox) {
    Document& document = window.document();
    std::vector<std::vector<double>> columns;
    for (const auto& [preset, samples, steps] :
         {std::tuple("annuli-zero", 2000, 600), std::tuple("annuli-zero", 20'000, 6000),
          std::tuple("fashion-input-layer", 70'000, 20)}) {
        window.files().open(QLatin1String(preset));
        document.set("data.samples", std::int64_t{samples});
        document.set("training.steps", std::int64_t{steps});
        while (document.runs().all().size() > 1)
            document.removeRun(document.runs().all().front().id);
        document.setPlaying(true);
        static_cast<void>(window.settle());
        columns.push_back(costsOf(window, sandbox.file("bench.odescope")));
    }
    fmt::print("\n| From nothing, ms | 2,000 points | 20,000 points | Fashion-MNIST |\n|---|---|---|---|\n");
    for (size_t i = 0; i < columns[0].size(); ++i)
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} |\n",
                   i < allViews().size()    ? fmt::format("`{}`", allViews()[i].name)
                   : i == allViews().size() ? "saving a workspace"
                                            : "opening it",
                   columns[0][i], columns[1][i], columns[2][i]);
}

/// The longest wait for a view to give up, over several moments of asking.
double cancelMs(const Stage& stage, ViewKind kind) {
    double longest = 0;
    for (const int after : {20, 150, 700}) {
        std::atomic<bool> ended = false;
        std::jthread worker([&](const std::stop_token& stop) {
            try {
                Framing framing;
                Composer(1).compose(stage, {kind}, {500, 450}, framing, stop);
            } catch (const Cancelled&) {
            }
            ended = true;
        });
        for (int waited = 0; waited < after && !ended; waited += 5)
            QThread::msleep(5);
        longest = std::max(longest, millisecondsOf([&] { worker = {}; }));
    }
    return longest;
}

void reportCancelling() {
    fmt::print("\n| Cancelling a view | Longest wait, ms | In |\n|---|---|---|\n");
    for (const Names& settings : std::initializer_list<Names>{
             {"data.samples=20000000"},
             {"model.augmentation.dims=1000", "model.order.degree=4"},
             {"model.field.hidden=[2048,2048,2048]"},
             {"solver.method=rk4", "solver.steps=1000000"},
             {"data.generator=blobs", "data.classes=10", "model.depth_variance.kind=galerkin"}}) {
        const test::Problem problem = test::presetProblem("annuli-zero", settings);
        const auto dataset = std::make_shared<const Dataset>(problem.dataset);
        const Stage stage{.subjects = {{{}, 0, std::make_shared<const Snapshot>(Snapshot{problem.model}), dataset}},
                          .detail = 16};
        std::pair<double, std::string_view> worst;
        for (const ViewInfo& view : allViews())
            worst = std::max(worst, {cancelMs(stage, view.kind), view.name});
        fmt::print("| `{}` | {:.0f} | `{}` |\n", fmt::join(settings, " "), worst.first, worst.second);
    }
}

/// A timer notes the longest time in which the window could not have painted.
void reportLargeFiles(test::Window& window, const test::Sandbox& sandbox) {
    const QString table = sandbox.file("large.csv");
    const QString workspace = sandbox.file("large.odescope");
    writeAtomically(table.toStdString(),
                    datasetCsv(test::presetProblem("annuli-plain", {"data.samples=5000000"}).dataset));
    fmt::print("\n| Five million rows | Seconds | Longest pause of the window, ms |\n|---|---|---|\n");
    const auto report = [&](const char* name, const std::function<void()>& action) {
        QElapsedTimer sinceBeat;
        qint64 longest = 0;
        QTimer beat;
        QObject::connect(&beat, &QTimer::timeout, [&] { longest = std::max(longest, sinceBeat.restart()); });
        sinceBeat.start();
        beat.start(5);
        const double took = millisecondsOf(action);
        spin(1500);
        fmt::print("| {} | {:.1f} | {} |\n", name, took / 1000, longest);
    };
    test::whenAsked([](QWidget& dialog) { static_cast<QDialog&>(dialog).accept(); });
    report("opening the table", [&] { window.files().open(table); });
    report("choosing another strategy", [&] { window.click("Order: Second"); });
    report("undoing that", [&] { window.click("Undo"); });
    report("saving the workspace", [&] { window.files().saveWorkspace(workspace); });
    report("opening the workspace", [&] { window.files().open(workspace); });
}

void trainFor(TimedApplication& application, test::Window& window, int minutes) {
    // The plain model tears the ring ever more, until its solver gives up.
    window.files().open(QStringLiteral("annuli-zero"));
    window.document().set("training.steps", std::int64_t{100'000'000});
    window.document().setPlaying(true);
    for (int minute = 1; minute <= minutes; ++minute)
        report(application, window, fmt::format("minute {} at Max", minute).c_str(), {0, 1}, 60);
}

} // namespace

/// Prints the window's tables of docs/performance.md. With a number of minutes, it only trains for that long.
int main(int argc, char** argv) {
    QElapsedTimer sinceLaunch;
    sinceLaunch.start();
    TimedApplication application(argc, argv);
    const test::Sandbox sandbox;
    test::Window window({1440, 900});
    const FrameCounter first(window.figure(0));
    while (first.frames == 0)
        spin(1);
    fmt::print("First picture after {} ms.\n\n", sinceLaunch.elapsed());
    fmt::print("| Window | Fresh frames a second | Longest event, ms | Steps a second | CPU, % of a core | Peak MB "
               "|\n|---|---|---|---|---|---|\n");

    if (argc > 1) {
        trainFor(application, window, QApplication::arguments()[1].toInt());
        return 0;
    }
    Document& document = window.document();
    const auto rest = [&] {
        document.setPlaying(false);
        static_cast<void>(window.settle());
    };
    rest();
    report(application, window, "at rest", {0, 1});
    document.setSpeed(60);
    document.setPlaying(true);
    report(application, window, "training at the usual speed", {0, 1}, 8);
    rest();
    document.reset();
    document.set("training.steps", std::int64_t{100'000'000});
    document.setSpeed(Run::unpaced);
    document.setPlaying(true);
    report(application, window, "training at Max", {0, 1});
    const int steps = document.lastStep();
    rest();
    {
        const Model model = createModel(document.experiment(), *document.setup().dataset);
        ThreadPool pool;
        Trainer trainer(model, std::make_shared<TrainingData>(model, *document.setup().dataset), pool);
        QElapsedTimer clock;
        clock.start();
        while (trainer.steps() < steps)
            trainer.step();
        fmt::print("| the same steps without a window | | | {} | | |\n",
                   1000 * steps / std::max<qint64>(clock.elapsed(), 1));
    }

    window.click("Play the depth");
    report(application, window, "playing the depth", {1}, 2);
    window.click("Play the depth");
    document.setDepth(1);
    window.panes().panes()[1]->setKind(ViewKind::Space);
    rest();
    QTimer turning;
    QObject::connect(&turning, &QTimer::timeout, [&] {
        ViewOptions options = window.figure(1).options();
        options.yaw += 0.01;
        window.figure(1).setOptions(options);
    });
    turning.start(8);
    report(application, window, "turning the 3-D view", {1});
    turning.stop();
    window.panes().panes()[1]->setKind(ViewKind::Flow);

    document.setSpeed(60);
    document.compareUsualFour();
    report(application, window, "four runs side by side", {0, 1});
    window.files().open(QStringLiteral("annuli-plain"));
    document.set("data.samples", std::int64_t{100'000});
    document.setPlaying(true);
    report(application, window, "training on 100,000 points", {0, 1}, 8);

    document.setSpeed(Run::unpaced);
    window.files().open(QStringLiteral("fashion-input-layer"));
    document.setPlaying(true);
    report(application, window, "training on Fashion-MNIST", {0, 1}, 10);
    window.click("Play the depth");
    report(application, window, "… while playing the depth", {1, 2}, 5);
    window.click("Play the depth");
    const double stopMs = millisecondsOf([&] {
        document.reset();
        spinUntil([&] { return document.runs().scheduler().threads() <= 1; });
    });

    window.files().open(QStringLiteral("annuli-plain"));
    document.set("data.samples", std::int64_t{500});
    rest();
    const double restingStroke = strokeMs(window);
    document.setSpeed(60);
    document.setPlaying(true);
    fmt::print("\nA brush stroke is on screen after {:.0f} ms, or {:.0f} ms while training. On images, training "
               "stops within {:.0f} ms.\n",
               restingStroke, strokeMs(window), stopMs);
    document.setSpeed(Run::unpaced);
    reportCosts(window, sandbox);
    reportLargeFiles(window, sandbox);
    reportCancelling();
}
