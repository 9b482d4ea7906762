#include "core/ode/adjoint.h"
#include "core/ode/path_recorder.h"
#include "core/ode/tape.h"
#include "tests/support/fixtures.h"

#include <functional>
#include <numeric>

using namespace odescope;

namespace {

/// z′ = θ(segment) · g(s, z) in lane 0, with the derivative of g by z given in closed form.
class Scalar : public DifferentiableSystem {
public:
    using Function = std::function<double(double s, double z)>;
    explicit Scalar(Function g, Function byZ = {}) : g_(std::move(g)), byZ_(std::move(byZ)) {}

    int stateRows() const override { return 1; }
    int frameRows() const override { return 2; }
    int deltaRows() const override { return 1; }
    void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) override {
        frame[0] = place.depth;
        frame[1] = state[0];
        slope[0] = {};
        slope[0][0] = static_cast<float>(theta[place.segment] * g_(place.depth[0], state[0][0]));
        visited.push_back(place.depth[0]);
    }
    void reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) override {
        deltas[0] = slopeBar[0];
        stateBar[0] = {};
        stateBar[0][0] = static_cast<float>(slopeBar[0][0] * theta[segment] * byZ_(frame[0][0], frame[1][0]));
    }
    void addDepthCotangent(int /*segment*/, Pass /*pass*/, Lanes& /*depthBar*/) override {}
    void addGradient(int segment, std::span<const Pass> passes) override {
        for (const Pass& pass : passes)
            gradient[segment] += pass.deltas[0][0] * g_(pass.frame[0][0], pass.frame[1][0]);
    }

    std::array<double, 2> theta{1, 1};
    std::array<double, 2> gradient{};
    std::vector<float> visited;

private:
    Function g_;
    Function byZ_;
};

Scalar growth() {
    return Scalar([](double, double z) { return z; }, [](double, double) { return 1.0; });
}

struct Solved {
    double end;
    int nfe;
    SolveStatus status;
};

/// `bounds` are the ends of the segments.
Solved solve(Scalar& system, const SolverSettings& settings, float start, const std::vector<double>& bounds,
             StepObserver* observer = nullptr) {
    TileSolver solver;
    solver.reset(system, settings, observer);
    solver.state()[0] = {};
    solver.state()[0][0] = start;
    for (int segment = 0; segment + 1 < count(bounds); ++segment)
        solver.solve({segment, {bounds[segment]}, {bounds[segment + 1]}, settings.adaptive() ? 0 : settings.steps});
    return {solver.state()[0][0], solver.evaluations()[0], solver.status()[0]};
}

/// Leaves dz(end)/dθ in the system.
Solved differentiate(Scalar& system, GradientMethod method, const SolverSettings& settings,
                     const std::vector<double>& bounds) {
    system.gradient = {};
    Lanes bar{{1}};
    Lanes endBar{};
    if (method == GradientMethod::Backprop) {
        Tape tape;
        tape.reset(system, tableauOf(settings.method), 1U << 20U);
        const Solved solved = solve(system, settings, 1, bounds, &tape);
        tape.reverse(&bar, endBar);
        return solved;
    }
    Adjoint adjoint;
    Solved solved = solve(system, settings, 1, bounds, adjoint.record(system));
    const Lanes end{{static_cast<float>(solved.end)}};
    adjoint.begin(settings, {bounds.back()}, &end, &bar);
    TileSolver* const solver = &adjoint.solver();
    for (int piece = adjoint.pieces() - 1; piece >= 0; --piece) {
        adjoint.openPiece(piece);
        TileSolver::solve({{&solver, 1}, [](FunctionRef<void(int)> task) { task(0); }, {}});
        adjoint.closePiece(piece);
    }
    solved.status = solver->status()[0];
    return solved;
}

constexpr SolverSettings tight{.rtol = 1e-6, .atol = 1e-6};
constexpr std::array gradientMethods{GradientMethod::Backprop, GradientMethod::Adjoint};

} // namespace

class SolverTest : public QObject {
    Q_OBJECT

private slots:
    void eachTableauConvergesWithExactlyItsOrder() {
        for (const Method method : allMethods()) {
            const Tableau& tableau = tableauOf(method);
            // z′ = −2sz² from z(0) = 1 is solved by 1 / (1 + s²).
            const auto error = [&](int steps) {
                const double h = 2.0 / steps;
                double z = 1;
                for (int n = 0; n < steps; ++n) {
                    StageWeights k{};
                    for (int i = 0; i < tableau.stages; ++i)
                        k[i] = -2 * (n + tableau.c[i]) * h *
                               std::pow(z + h * std::inner_product(k.begin(), k.end(), tableau.a[i].begin(), 0.0), 2);
                    z += h * std::inner_product(k.begin(), k.end(), tableau.b.begin(), 0.0);
                }
                return std::abs(z - 0.2);
            };
            VERIFY_NEAR(std::log2(error(100) / error(200)), tableau.order, 0.3);
        }
    }

    void theStepperConvergesAtLeastThatFast() {
        for (const Method method : allMethods()) {
            const Tableau& tableau = tableauOf(method);
            // A long solve keeps the errors of the fifth-order methods above float's rounding.
            Scalar system([](double s, double z) { return -(9 + std::cos(s)) * z; });
            const auto error = [&](int steps) {
                Stepper stepper;
                stepper.reset(system, tableau);
                stepper.state()[0] = allLanes(1);
                double worst = 0;
                for (int i = 0; i < steps; ++i) {
                    const Step step{.start = {6.0 * i / steps},
                                    .end = {6.0 * (i + 1) / steps},
                                    .length = allLanes(6.0F / static_cast<float>(steps))};
                    stepper.evaluateFirstStage(step.place(0), nullptr);
                    stepper.attempt(step, nullptr);
                    stepper.accept(LaneMask().set());
                    worst = std::max(
                        worst, std::abs(std::log(stepper.state()[0][0]) + 9 * step.end[0] + std::sin(step.end[0])));
                }
                return worst;
            };
            const int steps = std::array{0, 1000, 500, 300, 150, 90}[tableau.order];
            // Steps that float can resolve are too long for Dormand-Prince to slow down to its order.
            QVERIFY(std::log2(error(steps) / error(2 * steps)) > tableau.order - 0.1);
        }
    }

    void tableausMeetTheQuadratureConditions() {
        for (const Method method : allMethods()) {
            const Tableau& tableau = tableauOf(method);
            const auto moment = [&](const StageWeights& weights, int power) {
                double sum = 0;
                for (int i = 0; i < tableau.stages; ++i)
                    sum += weights[i] * std::pow(tableau.c[i], power);
                return sum;
            };
            for (int i = 0; i < tableau.stages; ++i) {
                VERIFY_NEAR(moment(tableau.a[i], 0), tableau.c[i], 1e-12);
                VERIFY_NEAR(tableau.weightsAt(1)[i], tableau.b[i], 1e-12);
            }
            for (int power = 0; power < tableau.order; ++power)
                VERIFY_NEAR(moment(tableau.b, power), 1.0 / (power + 1), 1e-12);
            for (int power = 0; power < tableau.order - 1; ++power) {
                VERIFY_NEAR(moment(tableau.error, power), 0, 1e-12);
                VERIFY_NEAR(moment(tableau.weightsAt(0.3), power), std::pow(0.3, power + 1) / (power + 1), 1e-12);
            }
        }
    }

    void denseOutputFollowsTheSolutionAndCostsNothing() {
        for (const Method method : allMethods()) {
            const SolverSettings settings{.method = method, .rtol = 1e-6, .atol = 1e-6, .steps = 333};
            const std::array depths{0.0, 0.1234, 0.5, 0.987};
            std::array<float, 4> states{};
            std::vector<StepRecord> steps;
            PathRecorder recorder;
            recorder.reset(depths);
            recorder.setTarget(0, {states, &steps});
            Scalar system = growth();
            const Solved observed = solve(system, settings, 1, {0, 1}, &recorder);
            for (size_t i = 0; i < depths.size(); ++i)
                VERIFY_NEAR(states[i], std::exp(depths[i]), method == Method::Euler ? 5e-3 : 5e-5);
            QCOMPARE(observed.nfe, count(system.visited));
            QCOMPARE(observed.nfe,
                     count(steps) * tableauOf(method).evaluationsPerStep() + (settings.adaptive() ? 2 : 0));
            QCOMPARE(solve(system, settings, 1, {0, 1}).end, observed.end);
        }
    }

    void rejectedStepsAreCounted() {
        Scalar system([](double s, double) { return s < 0.5 ? 1 : -40; });
        const int nfe = solve(system, tight, 1, {0, 1}).nfe;
        QCOMPARE(nfe, count(system.visited));
        QVERIFY(!std::ranges::is_sorted(system.visited.begin() + 2, system.visited.end()));
    }

    void blowUpStopsByName() {
        Scalar system([](double, double z) { return z * z; });
        const Solved solved = solve(system, {}, 1, {0, 2});
        QCOMPARE(solved.status, SolveStatus::StepTooSmall);
        VERIFY_NEAR(system.visited.back(), 1, 1e-3);
        VERIFY_BELOW(solved.nfe, 1000);
        QCOMPARE(solve(system, {.method = Method::Rk4}, 1, {0, 2}).status, SolveStatus::NotFinite);
    }

    void stiffnessStopsAtTheStepLimit() {
        Scalar system([](double, double z) { return -1e6 * z; });
        QCOMPARE(solve(system, {.maxSteps = 100}, 1, {0, 1}).status, SolveStatus::TooManySteps);
    }

    void staysInsideTheSpan() {
        for (const Method method : allMethods())
            for (const std::vector<double>& bounds : {std::vector{0.0, 1.0}, std::vector{1.0, 0.0}}) {
                Scalar system([](double, double) { return 1e-6; });
                solve(system, {.method = method}, 1, bounds);
                QVERIFY(std::ranges::min(system.visited) >= 0 && std::ranges::max(system.visited) <= 1);
            }
    }

    void stepsDoNotDependOnTheUnitOfDepth() {
        Scalar slow([](double, double z) { return -z; });
        Scalar fast([](double, double z) { return -1000 * z; });
        QCOMPARE(solve(fast, tight, 1, {0, 1e-3}).nfe, solve(slow, tight, 1, {0, 1}).nfe);
    }

    void manyFixedStepsEndExactly() {
        std::vector<StepRecord> steps;
        PathRecorder recorder;
        recorder.reset({});
        recorder.setTarget(0, {{}, &steps});
        Scalar system([](double, double) { return 1.0; });
        solve(system, {.method = Method::Euler, .steps = 59000}, 0, {0, 5.9}, &recorder);
        QCOMPARE(steps.size(), 59000);
        QVERIFY(steps.back().end == 5.9);
    }

    void jumpsAreNotStraddled() {
        for (const GradientMethod method : gradientMethods) {
            Scalar system = growth();
            system.theta = {1, -2};
            VERIFY_NEAR(differentiate(system, method, tight, {0, 0.5, 1}).end, 0.60653, 1e-5);
            VERIFY_NEAR(system.gradient[0], 0.30327, 1e-5);
            VERIFY_NEAR(system.gradient[1], 0.30327, 1e-5);
        }
    }

    void backwardSolvesSeeTheTrueDepth() {
        for (const GradientMethod method : gradientMethods) {
            Scalar system([](double s, double z) { return s * z; }, [](double s, double) { return s; });
            const double end = differentiate(system, method, tight, {0, 1}).end;
            VERIFY_NEAR(system.gradient[0], 0.82436, 2e-5);
            VERIFY_NEAR(solve(system, tight, static_cast<float>(end), {1, 0}).end, 1, 1e-5);
        }
    }

    void contractingFlowsKeepARightAdjoint() {
        // z(1) ≈ k (k cos 1 + sin 1) / (k² + 1) for k = 50θ, as the start has long been forgotten.
        const auto end = [](double k) { return k * (k * std::cos(1.0) + std::sin(1.0)) / (k * k + 1); };
        const double expected = (end(50.005) - end(49.995)) / 2e-4;
        for (const SolverSettings& settings : {tight, SolverSettings{.method = Method::Rk4, .steps = 2000}}) {
            Scalar system([](double s, double z) { return -50 * (z - std::cos(s)); },
                          [](double, double) { return -50.0; });
            QCOMPARE(differentiate(system, GradientMethod::Adjoint, settings, {0, 1}).status, SolveStatus::Done);
            VERIFY_NEAR(system.gradient[0], expected, 2e-3 * std::abs(expected));
        }
    }

    void hopelessAdjointsFailByName() {
        Scalar system([](double s, double z) { return -1500 * (z - std::cos(s)); },
                      [](double, double) { return -1500.0; });
        QCOMPARE(differentiate(system, GradientMethod::Adjoint, {.method = Method::Rk4, .steps = 4000}, {0, 1}).status,
                 SolveStatus::AdjointDrifted);
    }

    void checkpointsAreBounded() {
        Scalar system = growth();
        Checkpoints checkpoints;
        solve(system, {.method = Method::Euler, .steps = 10000}, 1, {0, 1}, &checkpoints);
        VERIFY_BELOW(checkpoints.size(), Checkpoints::capacity + 1);
    }

    void backpropDifferentiatesTheStepsTaken() {
        Scalar system = growth();
        differentiate(system, GradientMethod::Backprop, {.method = Method::Euler, .steps = 1}, {0, 1});
        QVERIFY(system.gradient[0] == 1);
    }
};

QTEST_APPLESS_MAIN(SolverTest)
#include "solver_test.moc"
