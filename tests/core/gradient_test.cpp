#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/io/stores/experiment_file.h"
#include "core/model/architecture.h"
#include "core/schema/combinations.h"
#include "core/schema/setting.h"
#include "core/simd/targets.h"
#include "core/train/batch_solver.h"
#include "core/train/score.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_model.h"

#include <set>

using namespace odescope;

namespace {

constexpr int fewestTableSeeds = 300;
constexpr int mostTableSeeds = 2000;
constexpr int imageSeeds = 60;

/// Any of the choices that the schema has for the key, so that a new one is tested without a word here.
template <class Enum>
Enum anyOf(Random& random, std::string_view key) {
    return static_cast<Enum>(random.below(count(settingFor(key).choices)));
}

Activation anyActivation(Random& random, bool smooth) {
    for (;;)
        if (const auto activation = anyOf<Activation>(random, "model.field.activation");
            !smooth || (activation != Activation::Elu && activation != Activation::Relu))
            return activation;
}

Widths oddWidths(Random& random, int mostLayers) {
    Widths widths(random.below(mostLayers + 1));
    for (int& width : widths)
        width = 1 + 2 * random.below(6);
    return widths;
}

Points randomPoints(Random& random, int points, int size) {
    Points result(points, std::vector<double>(size));
    for (std::vector<double>& point : result)
        std::ranges::generate(point, [&] { return random.normal(); });
    return result;
}

Experiment drawExperiment(Random& random) {
    const auto coin = [&] { return random.below(2) == 1; };
    Experiment e;
    e.task = allTasks()[random.below(count(allTasks()))];
    const TaskLogic& task = taskOf(e);
    e.solver = {anyOf<Method>(random, "solver.method"), anyOf<Control>(random, "solver.control"), 1e-6, 1e-6,
                1 + random.below(4)};
    e.training.gradient = anyOf<GradientMethod>(random, "training.gradient");
    e.training.kinetic = coin() ? 0 : 0.3;
    // The adjoint gives the gradient of the flow and not of the steps, so fixed steps must be fine ones.
    if (e.training.gradient == GradientMethod::Adjoint && !e.solver.adaptive())
        e.solver = {.method = Method::Rk4, .steps = 90};
    const bool exact = !e.solver.adaptive() && e.training.gradient == GradientMethod::Backprop;

    ModelSettings& m = e.model;
    m.inputs = 1 + random.below(3);
    m.outputs = task.followsCurve ? 2 : task.runsInTime ? m.inputs : 1 + random.below(3);
    m.forcings = task.runsInTime ? random.below(3) : 0;
    // Differences cannot see past the kinks of ELU and ReLU, except where no quadrature or trace depends on them.
    m.field = {FieldKind::Mlp, oddWidths(random, 2), anyActivation(random, !exact || task.hasBase)};
    m.variance = {anyOf<VarianceKind>(random, "model.depth_variance.kind"),
                  anyOf<Basis>(random, "model.depth_variance.basis"), 1 + random.below(4), 1 + random.below(3)};
    m.dataControl = coin();
    m.depth = {DepthKind::Fixed, random.uniform(0.4, 1.3), oddWidths(random, 1)};
    if (task.hasBase) {
        m.base = {randomPoints(random, m.outputs, m.inputs), random.uniform(0.5, 1.5)};
        return e;
    }
    m.depth.kind = anyOf<DepthKind>(random, "model.depth.kind");
    m.augmentation = {anyOf<AugmentationKind>(random, "model.augmentation.kind"), random.below(3), oddWidths(random, 1),
                      coin()};
    m.order = {1 + random.below(3), random.below(3), coin()};
    m.output = {anyOf<OutputKind>(random, "model.output.kind"), oddWidths(random, 1)};
    if (task.followsCurve && coin()) {
        e.data.curve = randomPoints(random, 3, 2);
        e.data.curve.push_back(e.data.curve.front());
    }
    return e;
}

/// The same axes on small images. A few are large enough for a plane to take several strips.
Experiment drawImageExperiment(Random& random) {
    Experiment e = drawExperiment(random);
    const bool large = !e.solver.adaptive() && e.solver.steps < 3 && random.below(2) == 1;
    e.model.field.kind = FieldKind::Conv;
    e.model.imageSize = {(large ? 21 : 3) + random.below(5), (large ? 23 : 2) + random.below(7)};
    // With so many units some always lie at a kink.
    if (e.model.field.activation == Activation::Relu)
        e.model.field.activation = Activation::Softplus;
    // Equal steps do not follow the sharp turn of a channel that starts at zero, so the adjoint would be of another
    // flow.
    if (e.training.gradient == GradientMethod::Adjoint && !e.solver.adaptive()) {
        e.model.augmentation.kind = AugmentationKind::InputLayer;
        e.model.order.learnedStart = true;
    }
    // The norm magnifies such a channel, and with it the error of the backward solve, by up to 1 / √ε.
    if (e.training.gradient == GradientMethod::Adjoint)
        e.solver.rtol = e.solver.atol = 1e-7;
    e.training.kinetic /= e.model.pixels();
    return e;
}

Model drawModel(Random& random, bool images) {
    Model model;
    do
        model.experiment = images ? drawImageExperiment(random) : drawExperiment(random);
    while (refusalOf(model.experiment));
    if (const size_t channels = model.experiment.model.inputs; images)
        model.encoding.inputs = {std::vector(channels, 0.4), std::vector(channels, 0.3)};
    model.weights = initialWeights(model.experiment);
    for (float& weight : model.weights)
        weight += static_cast<float>(0.15 * random.normal());
    return model;
}

/// Of unequal lengths, at irregular times that begin before depth 0 or after it, and with gaps.
Samples drawSeries(Random& random, const ModelSettings& model, int series) {
    Dataset dataset{{.time = "t"}, {0, model.inputs}};
    Timeline& timeline = dataset.timeline;
    while (timeline.size() < series) {
        const int rows = timeline.size() == 0 ? 4 : 1 + random.below(4);
        for (int row = 0; row < rows; ++row) {
            timeline.times.push_back(row == 0 ? random.uniform(-0.2, 0.4)
                                              : timeline.times.back() + random.uniform(0.05, 0.5));
            dataset.inputs.append(randomPoints(random, 1, model.inputs)[0]);
            timeline.forcings.append(randomPoints(random, 1, model.forcings)[0]);
            if (row == 2)
                dataset.inputs(dataset.size() - 1, 0) = std::nan("");
        }
        timeline.close({});
    }
    return Encoding().encode(dataset);
}

Samples drawSamples(Random& random, const ModelSettings& model, int rows) {
    Samples samples{{rows, model.inputs}, {rows, model.outputs}, std::vector<int>(rows)};
    for (Grid<float>* grid : {&samples.inputs, &samples.targets})
        std::ranges::generate(grid->values(), [&] { return static_cast<float>(random.normal()); });
    std::ranges::generate(samples.labels, [&] { return random.below(model.outputs); });
    if (model.takesImages()) {
        Images images{model.imageShape(), {rows, model.inputs * model.pixels()}};
        std::ranges::generate(images.bytes.values(), [&] { return random.below(256); });
        return {{}, {}, samples.labels, std::make_shared<Images>(images)};
    }
    return samples;
}

/// As many as it takes for every task to meet every method.
int countTableSeeds() {
    std::set<std::pair<Task, Method>> met;
    int seed = 0;
    for (; seed < mostTableSeeds && met.size() < allTasks().size() * allMethods().size(); ++seed) {
        Random random(seed);
        const Experiment experiment = drawModel(random, false).experiment;
        met.emplace(experiment.task, experiment.solver.method);
    }
    return std::max(seed, fewestTableSeeds);
}

} // namespace

/// Random combinations of all axes, against differences of an independent implementation in double.
class GradientTest : public QObject {
    Q_OBJECT

private slots:
    void everyTaskMeetsEveryMethodAmongTheSeeds() const { QVERIFY(tableSeeds_ < mostTableSeeds); }

    void matchesFiniteDifferences_data() const {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < tableSeeds_ + imageSeeds; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void matchesFiniteDifferences() {
        QFETCH(int, seed);
        Random random(seed);
        useSimdTarget(simdTargets()[seed % simdTargets().size()]);
        const bool images = seed >= tableSeeds_;
        const Model model = drawModel(random, images);
        const Experiment& experiment = model.experiment;
        const Samples samples =
            (taskOf(experiment).runsInTime ? drawSeries : drawSamples)(random, experiment.model,
                                                                       images          ? 2
                                                                       : seed % 5 == 0 ? 33 + 2 * random.below(4)
                                                                                       : 1 + 2 * random.below(3));
        // Some runs have room for the activations of only a step or two, or of none.
        solver_.tapeBytes = size_t{1} << (seed % 3 == 0 ? 12 + random.below(6) : 26);
        const Outcome& outcome = solver_.solve(model, samples, {.gradient = Gradient::OfLoss});
        QVERIFY(!outcome.failure());

        const bool converged = experiment.solver.adaptive() || experiment.training.gradient == GradientMethod::Adjoint;
        const double tolerance = converged ? 2e-3 : 1e-4;
        const std::vector<double> weights(model.weights.begin(), model.weights.end());
        const double loss = test::referenceLoss(model, weights, samples, converged);
        const Score score = scoreOf(model, samples, outcome);
        VERIFY_NEAR(score.loss + score.penalty, loss, 0.1 * tolerance * (1 + std::abs(loss)));

        const Architecture architecture(experiment);
        for (const Part* part : architecture.parts()) {
            if (!part->exists())
                continue;
            constexpr double nudge = 1e-6;
            std::vector<double> up = weights;
            std::vector<double> down = weights;
            double slope = 0;
            double norm = 0;
            for (int i = part->offset; i < part->offset + part->size(); ++i) {
                const double direction = random.normal();
                up[i] += nudge * direction;
                down[i] -= nudge * direction;
                slope += direction * outcome.gradient[i];
                norm = std::hypot(norm, outcome.gradient[i]);
            }
            const double difference = (test::referenceLoss(model, up, samples, converged) -
                                       test::referenceLoss(model, down, samples, converged)) /
                                      (2 * nudge);
            QVERIFY2(std::abs(slope - difference) <= tolerance * (norm + 0.05),
                     fmt::format("{}: {} against {} in {}", part->name, slope, difference, experimentText(experiment))
                         .c_str());
        }
    }

private:
    const int tableSeeds_ = countTableSeeds();
    ThreadPool pool_{2};
    BatchSolver solver_{pool_};
};

QTEST_APPLESS_MAIN(GradientTest)
#include "gradient_test.moc"
