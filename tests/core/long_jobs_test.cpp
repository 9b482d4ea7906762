#include "core/base/thread_pool.h"
#include "core/config/limits.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/training_files.h"
#include "core/run/run.h"
#include "core/run/scheduler.h"
#include "core/study/study.h"
#include "core/train/memory_plan.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace odescope;
namespace fs = std::filesystem;

namespace {

/// So many bytes are more than any machine has.
constexpr size_t tooMuch = size_t{1} << 46U;
/// While it is set, `new` fails on every thread but the first.
std::atomic<bool> starved = false;
const std::thread::id firstThread = std::this_thread::get_id();

/// While it lives, the system gives no new threads, since their stacks would be too large.
class NoThreads {
public:
    NoThreads() {
        pthread_getattr_default_np(&usual_);
        pthread_attr_t huge;
        pthread_attr_init(&huge);
        pthread_attr_setstacksize(&huge, 4 * tooMuch);
        pthread_setattr_default_np(&huge);
        pthread_attr_destroy(&huge);
    }
    ~NoThreads() {
        pthread_setattr_default_np(&usual_);
        pthread_attr_destroy(&usual_);
    }

private:
    pthread_attr_t usual_{};
};

Run::Status settled(const Run& run) {
    while (!run.status().settled)
        std::this_thread::yield();
    return run.status();
}

} // namespace

void* operator new(size_t bytes) {
    // Small requests still succeed, as they do when a large one has failed.
    void* const memory =
        starved && bytes > 2000 && std::this_thread::get_id() != firstThread ? nullptr : std::malloc(bytes);
    return memory ? memory : throw std::bad_alloc();
}

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(bytes);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
    std::free(memory);
}

/// Long work survives what the system does to it, and stays within bounds.
class LongJobsTest : public QObject {
    Q_OBJECT

private slots:
    void everyCheckpointGoesOnToTheSameBitsAndCurves() {
        for (const char* optimizer : {"training.optimizer=adam", "training.optimizer=sgd"}) {
            const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=12", optimizer});
            std::vector<Path> checkpoints;
            const auto keep = [&](const Model& model, const TrainingPast& past) {
                writeCheckpoint(checkpoints.emplace_back(file(fmt::format("{}.safetensors", past.optimizer.step))),
                                model, past);
            };
            const TrainingResult whole =
                trainToEnd(problem.model, problem.dataset, pool_, {.onCheckpoint = keep, .checkpointInterval = {}});
            QVERIFY(checkpoints.size() >= 12);
            for (const Path& path : checkpoints) {
                const Model model = readModel(path);
                const TrainingResult resumed =
                    trainToEnd(model, problem.dataset, pool_, {*readCheckpoint(path, model)});
                QVERIFY(resumed.model.weights == whole.model.weights && resumed.test.loss == whole.test.loss);
                QVERIFY(resumed.metrics.size() == 12 && resumed.metrics[9].test.loss == whole.metrics[9].test.loss);
            }
        }
    }

    void aStoppedStudyGoesOnInTheMiddleOfItsRuns() {
        const StudyPlan plan{test::presetProblem("annuli-zero", {"training.steps=40"}).model.experiment, {}, {}, {}, 1};
        const auto unbroken = runStudy(plan, file("unbroken"), {}, [](double, int, int) {});
        std::stop_source stop;
        QVERIFY(!runStudy(plan, file("broken"), stop.get_token(), [&](double, int, int) { stop.request_stop(); }));
        std::vector<double> fractions;
        const auto resumed =
            runStudy(plan, file("broken"), {}, [&](double fraction, int, int) { fractions.push_back(fraction); });
        QCOMPARE(fractions.front(), 0.5);
        QCOMPARE(resumed->front().runs[0].test.loss, unbroken->front().runs[0].test.loss);
    }

    void aStudyStopsAtItsFirstFailedWrite() {
        const StudyPlan plan{
            test::presetProblem("annuli-zero", {"training.steps=10"}).model.experiment, {}, {}, {}, 50};
        int trained = 0;
        const auto spoil = [&](double, int, int) {
            if (trained++ > 0)
                return;
            fs::rename(file("spoilt/runs"), file("spoilt/gone"));
            writeAtomically(file("spoilt/runs"), "");
        };
        useCores(2);
        QVERIFY_THROWS_EXCEPTION(JobError, runStudy(plan, file("spoilt"), {}, spoil));
        useCores(0);
        VERIFY_BELOW(trained, 4);
    }

    void pipesAndDevicesAreWrittenToAndStay() {
        QCOMPARE(mkfifo(file("pipe").c_str(), 0600), 0);
        const int reader = open(file("pipe").c_str(), O_RDONLY | O_NONBLOCK);
        requireWritable(file("pipe"));
        writeAtomically(file("pipe"), "through");
        std::array<char, 16> received{};
        QCOMPARE(read(reader, received.data(), received.size()), 7);
        close(reader);
        QVERIFY(fs::is_fifo(file("pipe")) && std::string_view(received.data()) == "through");

        const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
        QVERIFY(terminal >= 0 && unlockpt(terminal) == 0);
        fs::create_symlink(ptsname(terminal), file("device"));
        writeAtomically(file("device"), "shown");
        QVERIFY(fs::is_character_file(file("device")) && read(terminal, received.data(), received.size()) == 5);
        close(terminal);
    }

    void whatCannotBeWrittenIsFoundOutFirstAndLeavesNothing() {
        const std::array names{modelFileName};
        VERIFY_REFUSED(requireWritableFolder(file("caf\xe9"), names), "not UTF-8");
        QVERIFY(!fs::exists(file("caf\xe9")));
        fs::create_directories(file("taken") / modelFileName);
        VERIFY_REFUSED(requireWritableFolder(file("taken"), names), "model.safetensors");
        requireWritableFolder(file("fine/deep"), names);
        QVERIFY(fs::is_empty(file("fine/deep")));
    }

    void withoutThreadsAPoolWorksAloneAndARunSaysWhy() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=3"});
        Scheduler scheduler;
        std::optional<NoThreads> refusal(std::in_place);
        ThreadPool pool(4);
        QCOMPARE(pool.threads(), 1);
        QCOMPARE(trainToEnd(problem.model, problem.dataset, pool).steps, 3);
        Run run({History::startingAt({problem.model, {}, std::make_shared<Dataset>(problem.dataset)})}, scheduler);
        run.play();
        VERIFY_CONTAINS(settled(run).problem.english(), "no thread");
        refusal.reset();
        run.play();
        QCOMPARE(settled(run).latest->step(), 3);
    }

    void withoutMemoryARunSaysWhyAndGoesOnLater() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=3"});
        Scheduler scheduler;
        starved = true;
        Run run({History::startingAt({problem.model, {}, std::make_shared<Dataset>(problem.dataset)})}, scheduler);
        run.play();
        const std::string said = settled(run).problem.english();
        starved = false;
        VERIFY_CONTAINS(said, "not enough memory");
        run.play();
        QVERIFY(settled(run).latest->model.weights == trainToEnd(problem.model, problem.dataset, pool_).model.weights);
    }

    void scoringKeepsNothingThatGrowsWithTheModel() {
        const test::Problem problem =
            test::presetProblem("annuli-zero", {"model.augmentation.dims=100", "data.samples=50"});
        BatchSolver solver(pool_);
        const Outcome whole = solver.solve(problem.model, problem.samples(), {.keep = Keep::States});
        const Outcome& lean = solver.solve(problem.model, problem.samples(), {.keep = Keep::Scores});
        QVERIFY(lean.states.empty() && lean.outputs.empty() && lean.losses == whole.losses);
        for (int row = 0; row < lean.size(); ++row)
            QCOMPARE(lean.guesses[row], whole.outputs(row, 1) > whole.outputs(row, 0) ? 1 : 0);
    }

    void settingsThatCannotFitAreRefusedByName() {
        const auto require = [](const Names& settings) {
            requireRoomToTrain(test::presetProblem("annuli-zero", settings).model.experiment, 1'000'000);
        };
        const Names deep{"solver.method=rk4", "solver.steps=1000000", "model.augmentation.dims=100"};
        VERIFY_REFUSED(require(deep), "solver.steps");
        VERIFY_REFUSED(require({"solver.method=euler", "solver.steps=100000", "model.depth_variance.kind=stacked",
                                "model.depth_variance.segments=64"}),
                       "6400000 solver steps");
        VERIFY_REFUSED(require({"solver.control=batch", "training.batch=500000", "model.augmentation.dims=500"}),
                       "solver.control");
        require({deep[0], deep[1], deep[2], "training.gradient=adjoint"});
        require({deep[0], deep[1]});
        require({"model.augmentation.dims=1000"});
    }

    void largeTapesTakeTurnsAndAdaptiveOnesAreBounded() {
        const auto plan = [](const Names& settings) {
            const Experiment experiment = test::presetProblem("annuli-zero", settings).model.experiment;
            return planMemory(Architecture(experiment), experiment, 128, true);
        };
        QCOMPARE(plan({"solver.method=rk4", "solver.steps=100000", "model.augmentation.dims=100"}).tilesAtOnce, 1);
        QCOMPARE(plan({}).mostSteps, SolverSettings().maxSteps);
        const int steps = plan({"solver.max_steps=1000000", "model.augmentation.dims=1000"}).mostSteps;
        QVERIFY(steps > 5000 && steps * 1002LL * 128 < limits::solveBytes);
    }

private:
    Path file(const std::string& name) const { return Path(folder_.path().toStdString()) / name; }

    QTemporaryDir folder_;
    ThreadPool pool_{2};
};

QTEST_APPLESS_MAIN(LongJobsTest)
#include "long_jobs_test.moc"
