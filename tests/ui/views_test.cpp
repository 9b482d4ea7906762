#include "core/analysis/contours.h"
#include "core/analysis/diagnostics.h"
#include "core/base/random.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/run/training_job.h"
#include "tests/support/fixtures.h"
#include "tests/support/image_files.h"
#include "ui/export/sheet.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/composer.h"

using namespace odescope;

namespace {

Stage stageOf(const Model& model, const Dataset& dataset) {
    const auto shared = std::make_shared<Dataset>(dataset);
    return {.subjects = {{{}, 0, std::make_shared<Snapshot>(Snapshot{model, {}, shared}), shared}},
            .depth = 0.6,
            .detail = 0.1};
}

Dataset randomTable(int rows, int inputs, int classes, double spread = 1) {
    Dataset dataset{defaultNames(inputs, classes > 0 ? 0 : 2, classes), {rows, inputs}, {classes > 0 ? 0 : rows, 2}};
    Random random(1);
    for (Grid<double>* grid : {&dataset.inputs, &dataset.targets})
        std::ranges::generate(grid->values(), [&] { return 3 + spread * random.normal(); });
    for (int row = 0; row < rows && classes > 0; ++row)
        dataset.labels.push_back(spread > 0 ? row % classes : 0);
    return dataset;
}

Model trained(const test::Problem& problem) {
    ThreadPool pool(2);
    return trainToEnd(problem.model, problem.dataset, pool).model;
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private slots:
    void everyViewDrawsOrSaysWhyNot_data() {
        QTest::addColumn<int>("index");
        const auto add = [&](const std::string& name, const test::Problem& problem) {
            QTest::newRow(name.c_str()) << count(problems_);
            problems_.push_back(problem);
        };
        for (const std::string& name : test::referenceCaseNames())
            add(name, test::referenceCase(name));
        const std::initializer_list<std::pair<std::string, Dataset>> tables{
            {"64 inputs, 10 classes", randomTable(60, 64, 10)},
            {"13 inputs, regression", randomTable(40, 13, 0)},
            {"a line of classes", randomTable(40, 1, 3)},
            {"empty", randomTable(0, 2, 2)},
            {"empty line", randomTable(0, 1, 0)},
            {"empty table", randomTable(0, 5, 0)},
            {"one point", randomTable(1, 2, 2)},
            {"identical points of one class", randomTable(30, 3, 2, 0)}};
        for (const auto& [name, dataset] : tables)
            for (const std::string task : {"auto", "density", "tracking"})
                add(fmt::format("{}, {}", name, task),
                    {createModel(
                         test::experimentWith({"task=" + task, "data.standardize=true", "model.field.hidden=[8]"}),
                         dataset),
                     dataset});
        const Experiment conv =
            test::experimentWith({"model.field.hidden=[3]", "model.augmentation.dims=1"}, usualImageExperiment());
        const Dataset images = test::stripedImages(40, 3, {5, 9}, 2);
        for (const std::string variant :
             {"model.augmentation.kind=none", "model.depth.kind=adaptive", "model.depth_variance.kind=galerkin"})
            add("images, " + variant, {createModel(test::experimentWith({variant}, conv), images), images});
        add("no images", {createModel(conv, images), images.pick({})});
        const Dataset specks = test::stripedImages(3, 1, {1, 1}, 30);
        add("images of one pixel",
            {createModel(test::experimentWith({"model.augmentation.kind=none"}, conv), specks), specks});
        for (const Names& changes : {Names{"data.inputs=angle"}, Names{"data.inputs=angle", "model.order.degree=1"},
                                     Names{"data.starts=1"}, Names{"data.samples=2"}})
            add("pendulum, " + changes.back(), test::presetProblem("dynamics-pendulum", changes));
        test::Problem blank = test::presetProblem("dynamics-pendulum");
        blank.dataset = blank.dataset.pick({});
        add("no series", blank);
        test::Problem lost = test::presetProblem("dynamics-lorenz",
                                                 {"data.starts=3", "model.field.activation=relu", "solver.method=rk4"});
        std::ranges::fill(lost.model.weights, 1e9F);
        add("series that blow up", lost);
        add("no span", test::presetProblem("reflection-plain", {"model.depth.span=0"}));
        test::Problem broken =
            test::presetProblem("annuli-zero", {"data.samples=50", "model.field.activation=relu", "solver.method=rk4"});
        std::ranges::fill(broken.model.weights, 1e9F);
        add("blown up", broken);
    }

    void everyViewDrawsOrSaysWhyNot() {
        QFETCH(int, index);
        const Stage stage = stageOf(problems_[index].model, problems_[index].dataset);
        for (const ViewInfo& view : allViews()) {
            Framing framing;
            const Figure figure = composer_.compose(stage, {view.kind, {}}, {300, 240}, framing);
            QVERIFY2(!figure.caption.isEmpty(), view.name.data());
            for (const Panel& panel : figure.panels) {
                QVERIFY2(!panel.marks.empty() || !panel.notice.isEmpty(), view.name.data());
                QVERIFY2(!panel.showsAxes || (!panel.xName.isEmpty() && !panel.yName.isEmpty()), view.name.data());
                for (const int axis : {0, 1})
                    QVERIFY2(panel.window.size(axis) > 0 && std::isfinite(panel.window.size(axis)), view.name.data());
            }
            Sheet sheet({420, 320}, {{0, 0, 420, 320}});
            sheet.setFigure(0, figure);
            const QImage image = sheet.image(96);
            QVERIFY(!image.allGray() || !figure.panels[0].notice.isEmpty());
        }
    }

    void sortedStartsStaySortedUnlessTheSolverSwapsThem() {
        test::Problem problem = test::presetProblem("reflection-plain", {"model.field.hidden=[]", "data.samples=101"});
        problem.model.weights = {-3, 0};
        for (const bool coarse : {false, true}) {
            problem.model.experiment.solver =
                coarse ? SolverSettings{.method = Method::Euler, .steps = 1} : SolverSettings{};
            Framing framing;
            const Figure figure =
                composer_.compose(stageOf(problem.model, problem.dataset), {ViewKind::Depth}, {300, 240}, framing);
            QCOMPARE(figure.caption.contains(QStringLiteral("the solver's coarse steps")), coarse);
            const Stage stage = stageOf(problem.model, problem.dataset);
            const Paths& paths = composer_.analysisOf(stage.subjects[0]).paths();
            for (int row = 1; row < paths.size(); ++row)
                QCOMPARE((paths.samples.inputs(row, 0) > paths.samples.inputs(0, 0)) !=
                             (paths.outcome.outputs(row, 0) > paths.outcome.outputs(0, 0)),
                         coarse);
        }
    }

    void aFitOfTheSolversErrorsIsCalledOne() {
        for (const bool coarse : {false, true}) {
            const test::Problem problem =
                coarse ? test::presetProblem("reflection-plain", {"solver.method=euler", "solver.steps=1"})
                       : test::presetProblem("reflection-data-control");
            QCOMPARE(
                checkFlow(composer_.analysisOf(stageOf(trained(problem), problem.dataset).subjects[0])).dependsOnSolver,
                coarse);
        }
    }

    void contoursAndStreamlinesFollowClosedForms() {
        const Box box{{-2, -2}, {2, 2}};
        Grid<float> height(41, 41);
        Grid<float> dx = height;
        Grid<float> dy = height;
        for (int row = 0; row < 41; ++row)
            for (int column = 0; column < 41; ++column) {
                const Point at = box.at(column / 40.0, row / 40.0);
                height(row, column) = static_cast<float>(std::hypot(at[0], at[1]) - 1.03);
                dx(row, column) = static_cast<float>(-at[1]);
                dy(row, column) = static_cast<float>(at[0]);
            }
        const std::vector<Polyline> contours = zeroContours(height, box);
        QVERIFY(contours.size() == 1 && contours[0].front() == contours[0].back());
        for (const Point& point : contours[0])
            VERIFY_NEAR(std::hypot(point[0], point[1]), 1.03, 0.003);

        // Circles, anticlockwise, with radii between half a spacing and two apart.
        std::vector<double> radii;
        for (const Polyline& line : streamlines(dx, dy, box, {400, 400}, 20)) {
            const double radius = std::hypot(line[0][0], line[0][1]);
            VERIFY_NEAR(std::hypot(line.back()[0], line.back()[1]), radius, 0.01);
            QVERIFY(line[0][0] * line[1][1] > line[0][1] * line[1][0]);
            if (radius < 1.9)
                radii.push_back(radius);
        }
        std::ranges::sort(radii);
        QVERIFY(radii.size() > 5);
        for (size_t i = 1; i < radii.size(); ++i)
            VERIFY_NEAR(radii[i] - radii[i - 1], 0.25, 0.15);
    }

    void principalAxesFindTheWideDirections() {
        Grid<float> points;
        Random random(0);
        for (int i = 0; i < 500; ++i) {
            const auto wide = static_cast<float>(5 * random.normal());
            points.append(std::array{static_cast<float>(0.1 * random.normal()), 7 + 0.6F * wide,
                                     static_cast<float>(random.normal()), 0.8F * wide});
        }
        const std::vector<Axis> axes = principalAxes(points, 2);
        VERIFY_NEAR(std::abs(0.6 * axes[0].direction[1] + 0.8 * axes[0].direction[3]), 1, 1e-3);
        VERIFY_NEAR(std::abs(axes[1].direction[2]), 1, 1e-3);
    }

private:
    std::vector<test::Problem> problems_;
    Composer composer_{2};
};

QTEST_MAIN(ViewsTest)
#include "views_test.moc"
