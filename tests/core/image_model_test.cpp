#include "core/base/random.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/safetensors.h"
#include "core/model/dynamics.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"
#include "tests/support/image_files.h"

using namespace odescope;

namespace {

/// A small model whose field, unlike a new one's, is not zero.
test::Problem stirred(const Names& assignments, int rows = 6) {
    const Dataset dataset = test::stripedImages(rows, 1, {7, 10}, 3);
    const Experiment small = test::experimentWith(
        {"model.augmentation.dims=2", "model.field.hidden=[4,5]", "data.standardize=true"}, usualImageExperiment());
    Model model = createModel(test::experimentWith(assignments, small), dataset);
    Random random(0);
    for (float& weight : model.weights)
        weight += static_cast<float>(0.1 * random.normal());
    return {model, dataset};
}

/// f at one fixed state, with every pixel of the control at `control`.
std::vector<float> fieldAt(const Model& model, float depth, float control) {
    const Architecture architecture(model.experiment);
    std::vector<float> working(architecture.workingCount);
    architecture.expand(model.weights, working);
    NetScratch scratch;
    const Binding binding{&model.experiment, &architecture, working.data(), nullptr, &scratch};
    Dynamics dynamics;
    dynamics.bind(binding, true);

    std::vector<float> values(architecture.stateValues());
    Random random(1);
    std::ranges::generate(values, [&] { return static_cast<float>(random.normal()); });
    Rows state(dynamics.stateRows());
    Rows slope(dynamics.stateRows());
    Rows frame(dynamics.frameRows());
    const Rows controls(architecture.entryRows(), allLanes(control));
    architecture.write(state.data(), 0, values);
    dynamics.setControl(controls.data(), nullptr);
    dynamics.slope({0, allLanes(depth)}, state.data(), slope.data(), frame.data());
    architecture.read(slope.data(), 0, values);
    return values;
}

double distance(std::span<const float> a, std::span<const float> b) {
    double largest = 0;
    for (size_t i = 0; i < a.size(); ++i)
        largest = std::max<double>(largest, std::abs(a[i] - b[i]));
    return largest;
}

} // namespace

class ImageModelTest : public QObject {
    Q_OBJECT

private slots:
    void theFieldDependsOnDepthAndInputAlthoughItNormalizes() {
        for (const std::string hidden : {"[]", "[4,5]"}) {
            const Model blind = stirred({"model.field.hidden=" + hidden}).model;
            QVERIFY(fieldAt(blind, 0.2F, 1) == fieldAt(blind, 0.9F, 2));
            // Both are constant channels here, which a norm would turn into the same zeros.
            const Model seeing =
                stirred({"model.field.hidden=" + hidden, "model.depth_variance.kind=concat", "model.data_control=true"})
                    .model;
            QVERIFY(distance(fieldAt(seeing, 0.2F, 1), fieldAt(seeing, 0.9F, 1)) > 0.02);
            QVERIFY(distance(fieldAt(seeing, 0.2F, 1), fieldAt(seeing, 0.2F, 2)) > 0.02);
        }
    }

    void thePresetsHaveLikeSizesAndPyTorchsTensors() {
        for (const std::string name : {"plain", "zero", "second-order"})
            VERIFY_NEAR(count(test::presetProblem("fashion-" + name, {"data.samples=70"}).model.weights), 6160, 300);
        const Model model = test::presetProblem("fashion-input-layer", {"data.samples=70"}).model;
        const std::string bytes = serializeModel(model);
        std::map<std::string, std::vector<std::int64_t>> shapes;
        for (const auto& [name, tensor] : TensorFile::parse(bytes).tensors)
            shapes[name] = tensor.shape;
        QVERIFY(shapes == (decltype(shapes){{"input.0.weight", {16, 1, 3, 3}},
                                            {"field.0.weight", {16}},
                                            {"field.0.bias", {16}},
                                            {"field.1.weight", {16, 16, 3, 3}},
                                            {"field.2.weight", {16, 16, 3, 3}},
                                            {"field.3.weight", {16}},
                                            {"field.3.bias", {16}},
                                            {"field.4.weight", {16, 16, 1, 1}},
                                            {"field.4.bias", {16}},
                                            {"output.0.weight", {6, 16, 1, 1}},
                                            {"output.0.bias", {6}},
                                            {"output.1.weight", {10, 96}},
                                            {"output.1.bias", {10}}}));
        QVERIFY(parseModel(bytes).weights == model.weights && parseModel(bytes).encoding == model.encoding);
    }

    void anImageNeverDependsOnItsBatchOrTheThreads() {
        const test::Problem problem = stirred({"solver.method=dopri5"}, 40);
        ThreadPool one(1);
        const Outcome alone = BatchSolver(one).solve(problem.model, problem.samples(), {.gradient = Gradient::OfLoss});
        QVERIFY(solver_.solve(problem.model, problem.samples(), {.gradient = Gradient::OfLoss}).gradient ==
                alone.gradient);
        const Outcome& single = solver_.solve(problem.model, problem.samples(), {.rows = std::array{17}});
        QVERIFY(std::ranges::equal(single.outputs.row(0), alone.outputs.row(17)) && single.nfe[0] == alone.nfe[17]);
    }

    void aDivergedSolveLeavesNothingBehind() {
        test::Problem problem = stirred({"solver.method=dopri5", "model.depth_variance.kind=concat"});
        const Request request{.gradient = Gradient::OfLoss};
        const std::vector<float> before = solver_.solve(problem.model, problem.samples(), request).gradient;
        Model broken = problem.model;
        std::ranges::fill(broken.weights, 1e30F);
        QCOMPARE(solver_.solve(broken, problem.samples(), request).failure(), SolveStatus::NotFinite);
        QVERIFY(solver_.solve(problem.model, problem.samples(), request).gradient == before);
    }

    void pathsAreTheStatesOfShorterSolves() {
        test::Problem problem =
            stirred({"model.augmentation.kind=zero", "solver.method=tsit5", "solver.rtol=1e-6", "solver.atol=1e-6"});
        const Grid<float> paths =
            solver_.solve(problem.model, problem.samples(), {.depths = std::array{0.0, 0.37}}).paths;
        problem.model.experiment.model.depth.span = 0.37;
        const Grid<float>& states = solver_.solve(problem.model, problem.samples(), {.keep = Keep::States}).states;
        VERIFY_BELOW(distance(states.row(4), paths.row(4).subspan(states.columns())), 1e-3);
        for (int i = 0; i < states.columns(); ++i)
            VERIFY_NEAR(paths(4, i),
                        i < 70 ? problem.model.encoding.inputs.encode(0, problem.dataset.images->bytes(4, i) / 255.0)
                               : 0,
                        1e-5);
    }

    void stripesAreLearnedUnderEachGradient() {
        for (const std::string gradient : {"backprop", "adjoint"}) {
            const test::Problem problem =
                stirred({"training.steps=40", "training.batch=16", "training.gradient=" + gradient}, 90);
            QCOMPARE(trainToEnd(problem.model, problem.dataset, pool_).test.accuracy, 1.0);
        }
    }

    void whatHasNoMeaningOrIsTooLargeIsRefused() {
        VERIFY_REFUSED(stirred({"task=density"}), "only be classified");
        VERIFY_REFUSED(stirred({"model.field.kind=mlp"}), "must be conv");
        VERIFY_REFUSED(stirred({"model.image_size=8"}), "but the images are [7, 10]");
        VERIFY_REFUSED(stirred({"model.field.hidden=600"}), "the limit is 512");
        VERIFY_REFUSED(stirred({"solver.method=dopri5", "solver.control=batch", "training.batch=1000000"}),
                       "Batch control");
        VERIFY_REFUSED(test::presetProblem("annuli-plain", {"model.field.kind=conv"}), "must be mlp");
        Experiment huge = stirred({"model.field.hidden=[512,512]"}).model.experiment;
        huge.model.imageSize = {256};
        VERIFY_REFUSED(Architecture{huge}, "for each evaluation of one image");
    }

private:
    ThreadPool pool_{2};
    BatchSolver solver_{pool_};
};

QTEST_APPLESS_MAIN(ImageModelTest)
#include "image_model_test.moc"
