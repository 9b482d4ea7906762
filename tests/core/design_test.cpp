#include "core/base/thread_pool.h"
#include "core/io/common/words.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/schema/combinations.h"
#include "core/schema/setting.h"
#include "core/schema/strategies.h"
#include "core/train/batch_solver.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>
#include <QTranslator>

#include <map>
#include <set>

using namespace odescope;

namespace {

using Dependencies = std::map<std::string, std::set<std::string>>;

/// The views and what draws them are one layer.
std::string layerOf(const Path& file) {
    const std::string folder = file.parent_path().generic_string();
    return folder == "ui/figures/views" ? "ui/figures" : folder;
}

Dependencies includesBetweenFolders() {
    const QRegularExpression include(QStringLiteral("#include [<\"](.+)[>\"]"));
    Dependencies found;
    for (const char* top : {"core", "ui", "app"})
        for (const auto& file : std::filesystem::recursive_directory_iterator(test::sourcePath(top))) {
            const std::string from = layerOf(file.path().lexically_relative(test::sourcePath(".").lexically_normal()));
            if (!file.is_regular_file())
                continue;
            for (const auto& match : include.globalMatch(QString::fromStdString(test::contentOf(file)))) {
                const std::string name = match.captured(1).toStdString();
                if (const std::string to = name.starts_with('Q') ? "Qt" : layerOf(name); to != from && !to.empty())
                    found[from].insert(to);
            }
        }
    return found;
}

/// Puts every text in brackets, and keeps its arguments.
class Brackets : public QTranslator {
public:
    Brackets() { QCoreApplication::installTranslator(this); }
    bool isEmpty() const override { return false; }
    QString translate(const char* /*context*/, const char* id, const char* /*note*/, int /*count*/) const override {
        return u'[' + QString::fromUtf8(id) + u']';
    }
};

template <class Action>
Message messageOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.message();
    }
    return {};
}

} // namespace

/// What keeps the code open to new tasks, methods and languages.
class DesignTest : public QObject {
    Q_OBJECT

private slots:
    void foldersDependOnEachOtherInOneDirection() {
        Dependencies left = includesBetweenFolders();
        QVERIFY(left.at("ui/window").contains("ui/panels") && left.at("core/io").contains("core/io/tables"));
        for (size_t before = 0; before != left.size();) {
            before = left.size();
            std::erase_if(left, [&](const auto& folder) {
                return std::ranges::none_of(folder.second,
                                            [&](const std::string& other) { return left.contains(other); });
            });
        }
        QVERIFY2(left.empty(), ("There is a circle at or below " + (left.empty() ? "" : left.begin()->first)).c_str());
    }

    void theNumericalCoreIncludesNeitherQtNorFiles() {
        const auto handlesFiles = [](const std::string& folder) {
            return folder.starts_with("core/io") || folder == "core/export" || folder == "core/study";
        };
        for (const auto& [folder, used] : includesBetweenFolders())
            for (const std::string& other : used)
                if (folder.starts_with("core/") && !handlesFiles(folder))
                    QVERIFY2(other != "Qt" && other != "onnx" && !handlesFiles(other), folder.c_str());
    }

    void everyTaskGivesAFiniteLossOnSomeBuiltInData() {
        ThreadPool pool(1);
        for (const Task task : allTasks()) {
            int fitting = 0;
            for (const char* preset : {"annuli-plain", "reflection-plain", "tracking-circle", "dynamics-pendulum"}) {
                test::Problem problem = test::presetProblem(preset, {"data.samples=8"});
                if (!messageOf([&] { problem.model = createModel({.task = task}, problem.dataset); }).empty())
                    continue;
                QVERIFY2(std::isfinite(BatchSolver(pool).solve(problem.model, problem.samples()).losses[0]), preset);
                ++fitting;
            }
            QVERIFY(fitting > 0);
            QCOMPARE(test::experimentWith({fmt::format("task={}", logicOf(task).name)}).task, task);
        }
    }

    void weightsAreRefusedUnderAnySettingThatTheyDependOn() {
        const Model model = test::referenceCase("galerkin-fourier").model;
        for (const std::string change : {"model.field.activation=relu", "model.depth_variance.basis=legendre",
                                         "model.field.hidden=[3]", "model.data_control=true"})
            VERIFY_REFUSED(withAssignments(model, {change}), change.substr(0, change.find('=')) + " cannot be changed");
        for (const char* change : {"seed=7", "data.test_fraction=0.5", "model.depth.span=2", "solver.method=rk4",
                                   "model.depth_variance.segments=9"})
            QVERIFY(withAssignments(model, {change}).weights == model.weights);
        const Model second = test::referenceCase("second-order").model;
        withAssignments(second, {fmt::format("model.order.dims={}", second.experiment.model.positionSize())});
    }

    void eachStrategyIsThePlainModelWithOneChange() {
        const Experiment tangled =
            test::presetProblem("annuli-second-order", {"model.data_control=true"}).model.experiment;
        const Experiment plain = withStrategy(tangled, "plain");
        QVERIFY(plain.model == test::presetProblem("annuli-plain").model.experiment.model);
        for (const std::string& name : strategyNames()) {
            const Experiment made = withStrategy(tangled, name);
            QCOMPARE(
                std::ranges::count_if(schema(), [&](const Setting& each) { return each.get(made) != each.get(plain); }),
                name == "plain" ? 0 : 1);
        }
    }

    void messagesAreTranslatedWhereTheyAreShownButUsersTextIsNot() {
        const Message error = messageOf([] { importTable(Table("{} %n,label\n1,a\n2,b\n3,a\nx,b\n"), {}); });
        const Message refusal = refusalOf(test::experimentWith({"task=tracking", "model.depth.span=0"}))->reason;
        const Message note = importTable(Table("a,label\n1,x\n2,y\n3,x\n4,y\n"), {}).notes.back();
        QCOMPARE(inWords(error), "At line 5, column \"{} %n\", \"x\" is not a finite number.");
        QCOMPARE(inWords(note), "The table has 4 rows. It gives 1 input. There are 2 classes in column \"label\".");

        const Brackets translator;
        QCOMPARE(inWords(error), "[At [line 5, column \"{} %n\"], \"x\" is not a finite number.]");
        QCOMPARE(inWords(note),
                 "[[[The table has 4 rows.] [It gives 1 input.]] [There are 2 classes in column \"label\".]]");
        QCOMPARE(inWords(refusal), "[" + refusal.english() + "]");
        for (const Setting& setting : schema()) {
            QVERIFY(inWords(setting.label).starts_with('[') && inWords(setting.help).starts_with('['));
            for (const Choice& choice : setting.choices)
                QVERIFY(inWords(choice.label).starts_with('[') && inWords(choice.help).starts_with('['));
        }
    }

    void aTranslationMayReorderItsArgumentsAndABrokenOneGivesEnglish() {
        const Message message("{} is {:.1f}.", "x", 0.25F);
        QCOMPARE(message.inWords([](auto, auto) { return "{1:.2f} ist {0}."; }), "0.25 ist x.");
        QCOMPARE(message.inWords([](auto, auto) { return "{7"; }), "x is 0.2.");
    }
};

QTEST_GUILESS_MAIN(DesignTest)
#include "design_test.moc"
