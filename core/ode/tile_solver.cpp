#include "core/ode/tile_solver.h"

#include "core/simd/row_kernels.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace odescope {

void TileSolver::reset(System& system, const SolverSettings& settings, StepObserver* observer) {
    settings_ = settings;
    observer_ = observer;
    spread_ = system.spreadValues();
    stepper_.reset(system, tableauOf(settings.method));
    control_.reset(settings);
    evaluations_.fill(0);
}

void TileSolver::solve(const Piece& piece, const std::stop_token& stop) {
    setPiece(piece);
    TileSolver* const self = this;
    solve({{&self, 1}, [](FunctionRef<void(int)> task) { task(0); }, stop});
}

void TileSolver::solve(const TileGroup& group) {
    openPieces(group);
    if (group.solvers.front()->settings_.adaptive())
        sizeFirstSteps(group);

    // Concluding one attempt and making the next is one task, so a group's threads meet once a step.
    do {
        const bool cancelled = group.stop.stop_requested();
        group.forEach([&](int i) {
            TileSolver& solver = *group.solvers[i];
            solver.conclude();
            if (cancelled)
                solver.fail(LaneMask().set(), SolveStatus::Cancelled);
            solver.attempt();
        });
        pool(group, &TileSolver::errorNorm_);
    } while (std::ranges::any_of(group.solvers, &TileSolver::attempted_));
}

void TileSolver::openPieces(const TileGroup& group) {
    const bool pooled = group.solvers.front()->settings_.pooled();
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    bool backwards = false;
    if (pooled)
        for (const TileSolver* solver : group.solvers)
            for (int l = 0; l < laneCount; ++l) {
                const double from = solver->piece_.from[l];
                const double to = solver->piece_.to[l];
                if (from == to)
                    continue;
                low = std::min({low, from, to});
                high = std::max({high, from, to});
                backwards = to < from;
            }

    for (TileSolver* solver : group.solvers) {
        Piece course = solver->piece_;
        if (low < high) {
            course.from.fill(backwards ? high : low);
            course.to.fill(backwards ? low : high);
        }
        solver->control_.open(solver->piece_, course.from, course.to);
        solver->attempted_ = false;
        if (solver->observer_)
            solver->observer_->beginPiece(solver->piece_);
    }
}

void TileSolver::sizeFirstSteps(const TileGroup& group) {
    group.forEach([&](int i) { group.solvers[i]->evaluateStart(); });
    if (group.solvers.front()->piece_.steps > 0)
        return;
    pool(group, &TileSolver::stateNorm_);
    pool(group, &TileSolver::slopeNorm_);
    group.forEach([&](int i) { group.solvers[i]->measureSlopeChange(); });
    pool(group, &TileSolver::errorNorm_);
    for (TileSolver* solver : group.solvers)
        solver->control_.sizeFirstStep(solver->slopeNorm_, solver->errorNorm_);
}

/// Under batch control, replaces each lane's mean square with the mean over the batch.
void TileSolver::pool(const TileGroup& group, Norm norm) {
    if (!group.solvers.front()->settings_.pooled())
        return;
    double sum = 0;
    size_t lanes = 0;
    for (const TileSolver* solver : group.solvers) {
        for (int l = 0; l < laneCount; ++l)
            sum += solver->measured_[l] ? (solver->*norm)[l] : 0;
        lanes += solver->measured_.count();
    }
    for (TileSolver* solver : group.solvers)
        (solver->*norm).fill(lanes > 0 ? static_cast<float>(sum / static_cast<double>(lanes)) : 0);
}

Lanes TileSolver::measure(const Lanes* values, const Lanes* end) const {
    const Lanes means = kernels::scaledMeanSquare(values, state(), end, static_cast<float>(settings_.atol),
                                                  static_cast<float>(settings_.rtol), stepper_.rows());
    if (!spread_)
        return means;
    return allLanes(static_cast<float>(std::accumulate(means.begin(), means.end(), 0.0) * stepper_.rows() / *spread_));
}

void TileSolver::countEvaluations(LaneMask lanes, int evaluations) {
    for (int l = 0; l < laneCount; ++l)
        evaluations_[l] += lanes[l] ? evaluations : 0;
}

void TileSolver::failWhereNotFinite(const Lanes* values) {
    Lanes zeroUnlessBroken{};
    for (int r = 0; r < stepper_.rows(); ++r)
        for (int l = 0; l < laneCount; ++l)
            zeroUnlessBroken[l] += 0 * values[r][l];
    LaneMask broken;
    for (int l = 0; l < laneCount; ++l)
        broken[l] = std::isnan(zeroUnlessBroken[l]);
    if (broken.any())
        fail(broken, SolveStatus::NotFinite);
}

void TileSolver::evaluateStart() {
    measured_ = control_.travelling();
    if (control_.finished())
        return;
    stepper_.evaluateFirstStage(control_.propose().place(0), frames());
    countEvaluations(measured_, 1);
    stateNorm_ = measure(state(), state());
    slopeNorm_ = measure(stepper_.slope(0), state());
    failWhereNotFinite(stepper_.slope(0));
    for (int l = 0; l < laneCount; ++l)
        measured_[l] = measured_[l] && status()[l] == SolveStatus::Done;
}

void TileSolver::measureSlopeChange() {
    if (control_.finished())
        return;
    control_.sizeTrialStep(stateNorm_, slopeNorm_);
    errorNorm_ = measure(stepper_.slopeChange(control_.propose()), state());
    countEvaluations(measured_, 1);
}

void TileSolver::attempt() {
    attempted_ = !control_.finished();
    if (!attempted_) {
        measured_.reset();
        failWhereNotFinite(state());
        return;
    }
    const Step& step = control_.propose();
    measured_ = step.moving;
    Lanes* const kept = frames();
    if (!settings_.adaptive())
        stepper_.evaluateFirstStage(step.place(0), kept);
    stepper_.attempt(step, kept);
    countEvaluations(step.moving, stepper_.tableau().evaluationsPerStep());
    if (settings_.adaptive())
        errorNorm_ = measure(stepper_.error(step), stepper_.candidate());
}

void TileSolver::conclude() {
    if (!attempted_)
        return;
    if (settings_.adaptive())
        control_.judge(errorNorm_);
    else
        control_.pass();
    if (observer_)
        observer_->observe(control_.step(), stepper_);
    stepper_.accept(control_.step().accepted);
}

} // namespace odescope
