#include "core/train/memory_plan.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/train/tile_job.h"

#include <cmath>

namespace odescope {
namespace {

constexpr int usualPooledRows = 4096;
/// Hardly any adaptive solve takes fewer in a segment.
constexpr int fewestAdaptiveSteps = 4;

/// Estimates, in bytes.
struct Need {
    double ofTile = 0;
    double ofStep = 0;   ///< for each step of a tile that backprop records
    double ofThread = 0; ///< while it goes back through a tile
};

Need needOf(const Architecture& architecture, const Experiment& experiment, bool differentiates) {
    constexpr double row = sizeof(Lanes);
    const double state = row * (architecture.stateSize * architecture.entryRows() + runningRowsOf(experiment).count);
    const double frame = row * architecture.field.net->frameRows();
    const int stages = tableauOf(experiment.solver.method).stages;
    const double stepper = (stages + 4) * state;
    Need need{sizeof(TileJob) + stepper + frame};
    if (differentiates && experiment.training.gradient == GradientMethod::Adjoint) {
        need.ofTile += 2 * stepper + 3 * stages * frame + (Checkpoints::capacity + experiment.model.segments()) * state;
    } else if (differentiates) {
        need.ofStep =
            static_cast<double>(Tape::bytesOfRecord()) + state * (experiment.model.adaptiveDepth() ? 1 + stages : 1);
        need.ofThread = 2 * stepper + (stages + 1) * frame;
    }
    return need;
}

} // namespace

int pooledRows(const Experiment& experiment) {
    return std::max(experiment.model.takesImages() ? 1 : usualPooledRows, experiment.training.batch);
}

MemoryPlan planMemory(const Architecture& architecture, const Experiment& experiment, int rows, bool differentiates) {
    const SolverSettings& solver = experiment.solver;
    const Need need = needOf(architecture, experiment, differentiates);
    const double segments = experiment.model.segments();
    const double steps = segments * (solver.adaptive() ? fewestAdaptiveSteps : solver.steps);
    const int together = solver.pooled() ? std::clamp(rows, 1, pooledRows(experiment)) : 1;
    const double tiles = std::ceil(static_cast<double>(together) / architecture.samplesPerTile());
    const double least = tiles * (need.ofTile + steps * need.ofStep) + need.ofThread;

    constexpr auto limit = static_cast<double>(limits::solveBytes);
    const auto gigabytes = [](double bytes) { return std::ceil(10 * bytes / (1U << 30U)) / 10; };
    const int entries = architecture.stateValues();
    if (need.ofTile + need.ofThread > limit)
        throw InputError(
            "A solve of this model would need {} GB; the limit is {} GB. Lower model.field.hidden, or use a "
            "solver.method with fewer stages.",
            gigabytes(least), gigabytes(limit));
    if (least > limit && solver.pooled())
        throw InputError(
            "With solver.control=batch, {} rows with a state of {} entries are in memory together, and would "
            "need {} GB; the limit is {} GB. Set solver.control=sample, or lower training.batch or "
            "model.augmentation.dims.",
            together, entries, gigabytes(least), gigabytes(limit));
    if (least > limit)
        throw InputError(
            "Backprop through {} solver steps with a state of {} entries would need {} GB; the limit is {} GB. "
            "Lower solver.steps or model.augmentation.dims, or set training.gradient=adjoint, whose memory "
            "does not grow with the steps.",
            steps, entries, gigabytes(least), gigabytes(limit));

    MemoryPlan plan{static_cast<int>(limit / least), solver.maxSteps};
    if (need.ofStep > 0) {
        // Tiles with steps of their own grow on several threads at once, so none gets all the room.
        const double room = limit / std::max(tiles, 2.0) - need.ofTile;
        plan.mostSteps = static_cast<int>(
            std::min<double>(solver.maxSteps, std::max<double>(room / need.ofStep / segments, fewestAdaptiveSteps)));
    }
    return plan;
}

void requireRoomToTrain(const Experiment& experiment, int rows) {
    const Architecture architecture(experiment);
    planMemory(architecture, experiment, rows, false);
    if (experiment.training.steps > 0)
        planMemory(architecture, experiment, std::min(rows, experiment.training.batch), true);
}

} // namespace odescope
