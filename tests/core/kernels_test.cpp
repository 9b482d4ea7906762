#include "core/base/random.h"
#include "core/nn/activation.h"
#include "core/nn/dense_kernels.h"
#include "core/simd/targets.h"
#include "tests/support/fixtures.h"

using namespace odescope;

namespace {

Rows randomRows(Random& random, int rows) {
    Rows result(rows);
    for (Lanes& row : result)
        std::ranges::generate(row, [&] { return static_cast<float>(random.normal()); });
    return result;
}

/// The value and its first two derivatives.
std::array<double, 3> exact(Activation activation, double u) {
    const double t = std::tanh(u);
    const double g = 1 / (1 + std::exp(-u));
    const double e = std::exp(std::min(u, 0.0));
    const std::array<std::array<double, 3>, 5> all{{{t, 1 - t * t, -2 * t * (1 - t * t)},
                                                    {std::log1p(std::exp(u)), g, g * (1 - g)},
                                                    {u * g, g + u * g * (1 - g), g * (1 - g) * (2 + u * (1 - 2 * g))},
                                                    {u > 0 ? u : e - 1, e, u > 0 ? 0 : e},
                                                    {std::max(u, 0.0), u > 0 ? 1.0 : 0.0, 0}}};
    return all[static_cast<int>(activation)];
}

} // namespace

/// Every test runs on each instruction set that the machine has.
class KernelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("target");
        for (const std::string& target : simdTargets())
            QTest::newRow(target.c_str()) << QString::fromStdString(target);
    }

    void init() {
        QFETCH_GLOBAL(QString, target);
        useSimdTarget(target.toStdString());
    }

    void activationsMatchTheirFormulas() {
        for (int kind = 0; kind < 5; ++kind)
            for (int block = -200; block < 200; ++block) {
                const auto activation = static_cast<Activation>(kind);
                Lanes u;
                for (int l = 0; l < laneCount; ++l)
                    u[l] = static_cast<float>(std::sinh((block + (l + 0.5) / laneCount) / 36));
                Lanes value = u;
                Lanes gate{};
                Lanes slope{};
                Lanes curvature{};
                const Lanes one = allLanes(1);
                kernels::activate(activation, &value, &gate, 1);
                kernels::timesSlope({activation, &value, &gate, 1}, &one, &slope);
                kernels::addCurvature({activation, &value, &gate, 1}, &one, &one, &curvature);
                for (int l = 0; l < laneCount; ++l) {
                    const std::array<double, 3> truth = exact(activation, u[l]);
                    VERIFY_NEAR(value[l], truth[0], 5e-7 * (0.3 + std::abs(truth[0])));
                    VERIFY_NEAR(slope[l], truth[1], 2e-6);
                    VERIFY_NEAR(curvature[l], truth[2], 2e-6);
                }
            }
    }

    void productsMatchPlainLoopsForAnyShape() {
        Random random(1);
        for (int rows = 1; rows <= 19; ++rows)
            for (int columns = 1; columns <= 9; ++columns) {
                std::vector<float> weights(static_cast<size_t>(rows) * columns);
                std::ranges::generate(weights, [&] { return static_cast<float>(random.normal()); });
                const Rows in = randomRows(random, columns);
                Rows out(rows);
                Rows back(columns);
                std::vector<float> outer(weights.size(), 1);
                std::vector<float> sums(rows, 1);
                const kernels::Matrix matrix{weights.data(), rows, columns, columns, 1};
                kernels::affine(matrix, weights.data(), in.data(), out.data());
                kernels::affine(matrix.transposed(), nullptr, out.data(), back.data());
                const std::array<kernels::OuterPair, 2> twice{{{out.data(), in.data()}, {out.data(), in.data()}}};
                kernels::addOuterProducts(twice, rows, columns, outer.data());
                kernels::addLaneSums(twice, rows, sums.data());

                for (int l = 0; l < laneCount; ++l)
                    for (int o = 0; o < rows; ++o) {
                        double expected = weights[o];
                        for (int i = 0; i < columns; ++i) {
                            expected += weights[o * columns + i] * in[i][l];
                            back[i][l] -= weights[o * columns + i] * out[o][l];
                            outer[o * columns + i] -= 2 * out[o][l] * in[i][l];
                        }
                        VERIFY_NEAR(out[o][l], expected, 1e-5);
                        sums[o] -= 2 * out[o][l];
                    }
                for (const Lanes& row : back)
                    VERIFY_BELOW(std::max(std::ranges::max(row), -std::ranges::min(row)), 1e-4);
                for (const std::vector<float>& left : {outer, sums})
                    for (const float value : left)
                        VERIFY_NEAR(value, 1, 1e-3);
            }
    }
};

QTEST_APPLESS_MAIN(KernelsTest)
#include "kernels_test.moc"
