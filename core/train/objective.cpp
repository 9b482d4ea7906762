#include "core/train/objective.h"

#include "core/train/flow_matching.h"
#include "core/train/shooting.h"

#include <cmath>

namespace odescope {
namespace {

/// The task's own loss and the kinetic term, differentiated through a solve.
class SolvedLoss : public Objective {
public:
    explicit SolvedLoss(BatchSolver& solver) : solver_(solver) {}

    Descent descentOn(const Model& model, const TrainingData& data, std::span<const int> rows, int /*step*/,
                      const std::stop_token& stop) override {
        const Outcome* outcome = nullptr;
        const Report report = solveAndScore(
            solver_, model, data.samples,
            {.rows = rows, .gradient = Gradient::ForTraining, .keep = Keep::Scores, .stop = stop}, &outcome);
        return {report, outcome->gradient};
    }

private:
    BatchSolver& solver_;
};

} // namespace

Report solveAndScore(BatchSolver& solver, const Model& model, const Samples& samples, const Request& request,
                     const Outcome** outcome) {
    const Outcome& solved = solver.solve(model, samples, request);
    if (outcome)
        *outcome = &solved;
    Report report{scoreOf(model, samples, solved, request.rows), solved.failure()};
    if (request.stop.stop_requested())
        report.failure = SolveStatus::Cancelled;
    else if (!report.failure && !std::isfinite(report.score.loss + report.score.penalty))
        report.failure = SolveStatus::NotFinite;
    return report;
}

std::optional<double> trustedLoss(BatchSolver& solver, const Model& model, const Samples& samples,
                                  const Request& request) {
    const SolverSettings& own = model.experiment.solver;
    const SolverSettings usual;
    if (!taskOf(model.experiment).lossNeedsTrueFlow ||
        (own.adaptive() && own.rtol <= usual.rtol && own.atol <= usual.atol))
        return std::nullopt;
    Model accurate = model;
    accurate.experiment.solver = {.rtol = usual.rtol / 10, .atol = usual.atol / 10};
    return solveAndScore(solver, accurate, samples, request).score.loss;
}

std::unique_ptr<Objective> objectiveFor(const Experiment& experiment, BatchSolver& solver) {
    if (taskOf(experiment).runsInTime)
        return shootingObjective(solver);
    if (matchesFlow(experiment))
        return flowMatchingObjective(solver.pool());
    return std::make_unique<SolvedLoss>(solver);
}

} // namespace odescope
