#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/run/training_job.h"
#include "tests/support/window_fixture.h"
#include "ui/figures/composer.h"
#include "ui/lessons/lesson_panel.h"

using namespace odescope;

namespace {

/// `./run claims` asks for ten seeds, of which nine must bear each claim out.
int seeds() {
    return std::max(1, qEnvironmentVariableIntValue("ODESCOPE_SEEDS"));
}

struct PresetClaim {
    Claim claim;
    Names rival = {};     ///< the presets that the claim compares with
    Names shortened = {}; ///< settings for a preset that takes minutes
};

const std::multimap<std::string, PresetClaim>& presetClaims() {
    const PresetClaim reflects{{.measure = Measure::Loss, .atMost = 1e-3}};
    const PresetClaim separates{{.measure = Measure::Accuracy, .atLeast = 0.99}};
    const PresetClaim beginsToLearn{{.measure = Measure::Accuracy, .atLeast = 0.5},
                                    {},
                                    {"data.samples=2100", "training.steps=50", "training.batch=32"}};
    static const std::multimap<std::string, PresetClaim> claims{
        {"reflection-plain", {{.measure = Measure::Loss, .atLeast = 0.25, .atMost = 0.42}}},
        {"reflection-zero", reflects},
        {"reflection-second-order", reflects},
        {"reflection-data-control", reflects},
        {"reflection-adaptive-depth", reflects},
        {"annuli-plain", {{.measure = Measure::Accuracy, .atLeast = 0.95}}},
        {"annuli-plain", {{.measure = Measure::Nfe, .atLeast = 50}}},
        {"annuli-zero", separates},
        {"annuli-input-layer", separates},
        {"annuli-input-layer", {{.measure = Measure::Nfe, .relativeTo = 1, .atMost = 0.75}, {"annuli-plain"}}},
        {"annuli-second-order", separates},
        {"annuli-data-control", separates},
        {"annuli-adaptive-depth", separates},
        {"annuli-input-network", {{.measure = Measure::ReadoutAtStart, .atLeast = 0.99}}},
        {"fashion-plain", beginsToLearn},
        {"fashion-zero", beginsToLearn},
        {"fashion-input-layer", beginsToLearn},
        {"fashion-second-order", beginsToLearn},
        {"spirals-galerkin", separates},
        {"spirals-stacked", separates},
        {"tracking-circle", {{.measure = Measure::Loss, .atMost = 0.01}}},
        {"dynamics-pendulum", {{.measure = Measure::Loss, .atMost = 0.005}}},
        {"dynamics-van-der-pol", {{.measure = Measure::Loss, .atMost = 0.1}}},
        {"dynamics-predator-prey", {{.measure = Measure::Loss, .atMost = 0.6}}},
        {"dynamics-duffing", {{.measure = Measure::Loss, .atMost = 0.01}}},
        {"dynamics-lorenz", {{.measure = Measure::Loss, .atMost = 20}}},
        {"matching-checkerboard", {{.measure = Measure::SampleDistance, .atMost = 1.25}}},
        {"matching-optimal", {{.measure = Measure::TwoStepDistance, .atMost = 1.5}}},
        {"matching-spirals", {{.measure = Measure::SampleDistance, .atMost = 2}}},
        {"density-crossing", {{.measure = Measure::Loss, .atMost = 0.35}}},
        {"density-moons", {{.measure = Measure::Loss, .atMost = 1.9}}}};
    return claims;
}

} // namespace

class ClaimsTest : public QObject {
    Q_OBJECT

private slots:
    void presetsHoldTheirClaims_data() {
        QTest::addColumn<QString>("name");
        for (const std::string& name : presetNames())
            QTest::newRow(name.c_str()) << text(name);
    }

    void presetsHoldTheirClaims() {
        QFETCH(QString, name);
        const auto [first, last] = presetClaims().equal_range(name.toStdString());
        QVERIFY(first != last);
        for (auto entry = first; entry != last; ++entry) {
            std::vector<Experiment> runs{test::presetProblem(entry->first, entry->second.shortened).model.experiment};
            for (const std::string& rival : entry->second.rival)
                runs.push_back(*findPreset(rival));
            verifyOverSeeds(entry->second.claim, runs, true);
        }
    }

    void samplesOfTheMoonsLieOnTheMoons() {
        int held = 0;
        for (int seed = 0; seed < seeds(); ++seed) {
            const Subject moons = subjectFor(*findPreset("density-moons"), seed, true);
            const Samples samples = composer_.analysisOf(moons).drawSamples(500);
            const auto share = [](const auto& points, const auto& others, double reach) {
                int near = 0;
                for (int i = 0; i < points.rows(); ++i)
                    for (int j = 0; j < others.rows(); ++j)
                        if (std::hypot(points(i, 0) - others(j, 0), points(i, 1) - others(j, 1)) < reach) {
                            ++near;
                            break;
                        }
                return static_cast<double>(near) / points.rows();
            };
            const double onMoons = share(samples.inputs, moons.dataset->inputs, 0.1);
            const double covered = share(moons.dataset->inputs, samples.inputs, 0.2);
            qInfo("%.3f of the samples are on the moons, and cover %.3f of them", onMoons, covered);
            held += onMoons > 0.93 && covered > 0.98 ? 1 : 0;
        }
        QVERIFY(10 * held >= 9 * seeds());
    }

    void lessonsPlayToTheirEndAndEachClaimHolds() {
        const test::Sandbox sandbox;
        test::Window window;
        const std::vector<LessonTitle> lessons = builtInLessons();
        QCOMPARE(lessons.size(), 16);
        LessonPanel& panel = window.lesson();
        panel.open(lessons[0].path);
        for (const LessonTitle& lesson : lessons)
            for (int step = 0; step < count(readLesson(lesson.path.toStdString()).steps); ++step) {
                QCOMPARE(panel.stepIndex(), step);
                QVERIFY(window.settle());
                QTRY_VERIFY_WITH_TIMEOUT(panel.claimState() != LessonPanel::ClaimState::Pending ||
                                             !window.banner().message().isEmpty(),
                                         test::patienceMs);
                QVERIFY2(panel.claimState() == LessonPanel::ClaimState::Holds,
                         qPrintable(lesson.title + QStringLiteral(": ") + panel.claimText()));
                if (const QString folder = qEnvironmentVariable("ODESCOPE_SCREENSHOTS"); !folder.isEmpty())
                    window.grab().save(QStringLiteral("%1/%2-%3.png")
                                           .arg(folder, lesson.path.section(u'/', -1).left(2))
                                           .arg(step + 1));
                QTest::keyClick(&window, Qt::Key_Right);
            }
        QTest::keyClick(&window, Qt::Key_Left);
        QCOMPARE(panel.stepIndex(), panel.stepCount() - 2);
    }

    void lessonClaimsHoldOverSeeds_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<int>("index");
        for (const LessonTitle& lesson : builtInLessons())
            for (int step = 0; step < count(readLesson(lesson.path.toStdString()).steps); ++step)
                QTest::addRow("%s, step %d", qPrintable(lesson.title), step + 1) << lesson.path << step;
    }

    void lessonClaimsHoldOverSeeds() {
        QFETCH(QString, path);
        QFETCH(int, index);
        const LessonStep step = readLesson(path.toStdString()).steps[index];
        std::vector<Experiment> runs;
        for (const odescope::Setup& setup : step.scene.runs)
            runs.push_back(setup.experiment);
        verifyOverSeeds(*step.claim, runs, step.scene.plays, step.scene.runs[0].dataset);
    }

    void aFalseClaimFails() {
        const Stage stage{.subjects = {subjectFor(*findPreset("reflection-plain"), 0, true)}};
        QVERIFY(!judge({.measure = Measure::Loss, .atMost = 1e-3}, stage, composer_).holds);
    }

private:
    /// `table` is the data of an experiment that names no generator.
    Subject subjectFor(Experiment experiment, int seed, bool trains, const std::shared_ptr<const Dataset>& table = {}) {
        experiment.seed = seed;
        experiment.training.steps *= trains ? 1 : 0;
        const auto dataset = experiment.data.generator == Generator::None
                                 ? table
                                 : std::make_shared<const Dataset>(builtInData(experiment.data, seed));
        const Model model = createModel(experiment, *dataset);
        Subject& subject = trained_[experimentText(model.experiment)];
        if (!subject.snapshot) {
            const TrainingResult result = trainToEnd(model, *dataset, pool_);
            subject = {{},
                       0,
                       std::make_shared<Snapshot>(Snapshot{result.model,
                                                           {},
                                                           dataset,
                                                           result.seconds,
                                                           {},
                                                           std::isnan(result.test.nfe) ? result.train : result.test}),
                       dataset};
        }
        return subject;
    }

    void verifyOverSeeds(const Claim& claim, const std::vector<Experiment>& runs, bool trains,
                         const std::shared_ptr<const Dataset>& table = {}) {
        int held = 0;
        double slowest = 0;
        QStringList evidence;
        for (int seed = 0; seed < seeds(); ++seed) {
            Stage stage;
            for (const Experiment& experiment : runs)
                stage.subjects.push_back(subjectFor(experiment, seed, trains, table));
            const Verdict verdict = judge(claim, stage, composer_);
            held += verdict.holds ? 1 : 0;
            slowest = std::max(slowest, stage.subjects[0].snapshot->seconds);
            evidence << verdict.evidence;
        }
        qInfo("%d of %d seeds, the slowest in %.1f s: %s", held, seeds(), slowest,
              qPrintable(evidence.join(QStringLiteral(", "))));
        QVERIFY(10 * held >= 9 * seeds());
    }

    ThreadPool pool_{0};
    Composer composer_{0};
    std::map<std::string, Subject> trained_;
};

QTEST_MAIN(ClaimsTest)
#include "claims_test.moc"
