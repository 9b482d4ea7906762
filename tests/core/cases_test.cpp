#include "core/base/thread_pool.h"
#include "core/io/common/json.h"
#include "core/io/stores/model_file.h"
#include "core/model/architecture.h"
#include "core/simd/targets.h"
#include "core/train/batch_solver.h"
#include "core/train/score.h"
#include "tests/support/fixtures.h"

using namespace odescope;

/// Small models whose outputs, loss and gradients were computed in float64 with torchdiffeq.
class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheReference_data() {
        QTest::addColumn<QStringList>("choice");
        const Names names = test::referenceCaseNames();
        QCOMPARE(names.size(), 23);
        for (const std::string& name : names)
            for (const char* gradient : {"backprop", "adjoint"})
                for (const char* control : {"sample", "batch"})
                    for (const std::string& target : simdTargets()) {
                        if (name.starts_with("dynamics") && control == std::string_view("batch"))
                            continue;
                        const QStringList choice{name.c_str(), gradient, control, target.c_str()};
                        QTest::newRow(qPrintable(choice.join(' '))) << choice;
                    }
    }

    void matchesTheReference() {
        QFETCH(QStringList, choice);
        useSimdTarget(choice[3].toStdString());
        const test::Problem problem =
            test::referenceCase(choice[0].toStdString(), {"training.gradient=" + choice[1].toStdString(),
                                                          "solver.control=" + choice[2].toStdString()});
        const Path folder = test::sourcePath("tests/cases") / choice[0].toStdString();
        const Json expected = parseJson(test::contentOf(folder / "expected.json"));
        const Samples samples = problem.samples();
        const Outcome& outcome = solver_.solve(problem.model, samples, {.gradient = Gradient::OfLoss});

        QVERIFY(!outcome.failure());
        QCOMPARE(problem.model.weights.size(), expected["parameters"].get<size_t>());
        const double loss = expected["loss"];
        const Score score = scoreOf(problem.model, samples, outcome);
        VERIFY_NEAR(score.loss + score.penalty, loss, 5e-4 * (1 + std::abs(loss)));
        const Grid<float>& outputs = samples.record ? outcome.rowOutputs : outcome.outputs;
        QCOMPARE(outputs.rows(), count(expected["outputs"]));
        for (int row = 0; row < outputs.rows(); ++row)
            for (int c = 0; c < outputs.columns(); ++c) {
                const double value = expected["outputs"][row][c];
                VERIFY_NEAR(outputs(row, c), value, 5e-4 * (1 + std::abs(value)));
            }

        const std::vector<float> gradient = readGradient(folder / "gradient.safetensors", problem.model);
        for (const TensorSlot& slot : Architecture(problem.model.experiment).tensors()) {
            double norm = 0;
            double error = 0;
            for (int i = 0; i < slot.sets * slot.size; ++i) {
                const int at = slot.offset + i / slot.size * slot.stride + i % slot.size;
                norm = std::hypot(norm, gradient[at]);
                error = std::hypot(error, outcome.gradient[at] - gradient[at]);
            }
            QVERIFY2(error <= 5e-3 * norm + 1e-5, fmt::format("{} is off by {} of {}", slot.name, error, norm).c_str());
        }
        QCOMPARE(outcome.backwardNfe[0] > 0, choice[1] == "adjoint");
    }

private:
    ThreadPool pool_{2};
    BatchSolver solver_{pool_};
};

QTEST_APPLESS_MAIN(CasesTest)
#include "cases_test.moc"
