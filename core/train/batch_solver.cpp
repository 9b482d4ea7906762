#include "core/train/batch_solver.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/simd/row_kernels.h"
#include "core/train/memory_plan.h"
#include "core/train/tile_job.h"

#include <cmath>

namespace odescope {
namespace {

/// Tiles are dealt into at most this many chunks, each with its own gradient, whatever the number of threads.
constexpr int mostChunks = 32;
constexpr int mostChunkFloats = 32 << 20;

using ForEach = FunctionRef<void(FunctionRef<void(int)>)>;

int ceilDivide(int a, int b) {
    return (a + b - 1) / b;
}

void requireFit(const Architecture& architecture, const Model& model, const Samples& samples, const Request& request) {
    const ModelSettings& settings = architecture.settings;
    if (count(model.weights) != architecture.parameterCount)
        throw InputError("The model has {} weights, but its settings need {}.", model.weights.size(),
                         architecture.parameterCount);
    const int inputs = samples.images ? samples.images->bytes.columns() : samples.inputs.columns();
    if (samples.size() > 0 && inputs != settings.inputs * settings.pixels())
        throw InputError(Message::counted(inputs, "The data has %n input, but the model {}.",
                                          "The data has %n inputs, but the model {}.",
                                          settings.inputs * settings.pixels()));
    if (samples.record && samples.size() > 0 &&
        (!architecture.task.runsInTime || samples.record->forcings.columns() != settings.forcings))
        throw InputError("The data is series that do not fit the model's task or forcings.");
    const bool lacksAnswers = (architecture.task.predictsClass() && samples.labels.empty()) ||
                              (architecture.task.runsInTime && !samples.record) ||
                              (architecture.task.predictsNumbers() && samples.targets.columns() != settings.outputs);
    if (samples.size() > 0 && lacksAnswers && request.gradient != Gradient::None)
        throw InputError("A gradient needs the data's labels or targets.");
}

void prepare(Outcome& outcome, const Architecture& architecture, int rows, const Request& request, bool penalizes) {
    const ModelSettings& model = architecture.settings;
    outcome.outputs.assign(rows, request.keep >= Keep::Outputs ? architecture.reportedValues() : 0);
    outcome.guesses.assign(rows, -1);
    outcome.losses.assign(rows, std::nan(""));
    outcome.penalties.assign(penalizes ? rows : 0, 0);
    outcome.nfe.assign(rows, 0);
    outcome.backwardNfe.assign(rows, 0);
    outcome.status.assign(rows, SolveStatus::Cancelled);
    outcome.stops.assign(rows, 0);
    outcome.states.assign(rows, request.keep == Keep::States ? architecture.stateValues() : 0);
    outcome.paths.assign(rows, count(request.depths) * architecture.stateValues());
    outcome.steps.assign(request.stepRecords ? rows : 0, {});
    outcome.trails.assign(request.trailSpacing ? rows : 0, {{}, {0, architecture.stateValues()}});
    outcome.gradient.assign(request.gradient == Gradient::None ? 0 : architecture.parameterCount, 0);
    outcome.inputGradient.assign(request.inputGradient ? rows : 0, model.inputs * model.pixels());
}

/// Makes room for the rows of series, and counts what their means are taken over.
void prepareSeries(Batch& batch) {
    Outcome& outcome = batch.outcome;
    outcome.firstRows.clear();
    int rows = 0;
    for (int position = 0; batch.samples.record && position < outcome.size(); ++position) {
        const Record& record = *batch.samples.record;
        const Stretch& stretch = batch.samples.stretches[batch.sampleAt(position)];
        outcome.firstRows.push_back(std::exchange(rows, rows + stretch.rows));
        batch.cells += static_cast<double>(scoredCells(record, stretch));
        batch.duration += record.depths[stretch.last()] - record.depths[stretch.first];
    }
    outcome.rowOutputs.assign(rows, outcome.outputs.columns(), std::nanf(""));
    outcome.rowStates.assign(rows, outcome.states.columns(), std::nanf(""));
}

/// Takes tiles that have begun through all remaining phases together. `solvers` is scratch of the same length.
void solveTogether(const Batch& batch, std::span<const std::unique_ptr<TileJob>> jobs, std::span<TileSolver*> solvers,
                   ForEach forEach) {
    const TileGroup group{solvers, forEach, batch.request.stop};
    std::ranges::transform(jobs, solvers.begin(), [](const auto& job) { return &job->solver(); });
    for (int piece = 0; piece < jobs.front()->pieces(); ++piece) {
        for (const auto& job : jobs)
            job->openPiece(piece);
        TileSolver::solve(group);
        for (const auto& job : jobs)
            job->closePiece(piece);
        if (batch.request.stop.stop_requested() && batch.samples.record)
            break;
    }
    forEach([&](int i) {
        jobs[i]->finishForward();
        if (batch.differentiates() && !batch.usesAdjoint() && !jobs[i]->failed()) {
            jobs[i]->backpropagate();
            jobs[i]->finishGradient();
        }
    });
    if (!batch.differentiates() || !batch.usesAdjoint() || std::ranges::any_of(jobs, &TileJob::failed))
        return;

    forEach([&](int i) { jobs[i]->beginAdjoint(); });
    std::ranges::transform(jobs, solvers.begin(), [](const auto& job) { return &job->adjoint().solver(); });
    for (int piece = jobs.front()->adjoint().pieces() - 1; piece >= 0; --piece) {
        for (const auto& job : jobs)
            job->openAdjointPiece(piece);
        TileSolver::solve(group);
        for (const auto& job : jobs)
            job->adjoint().closePiece(piece);
    }
    forEach([&](int i) { jobs[i]->finishGradient(); });
}

} // namespace

class BatchSolver::Implementation {
public:
    explicit Implementation(ThreadPool& pool) : pool_(pool) {}

    const Outcome& solve(const Model& model, const Samples& samples, const Request& request, size_t tapeBytes) {
        const Experiment& experiment = model.experiment;
        if (!architecture_ || &architecture_->task != &taskOf(experiment) ||
            architecture_->settings != experiment.model || statesOnly_ != request.statesOnly)
            architecture_.emplace(experiment, request.statesOnly);
        statesOnly_ = request.statesOnly;
        requireFit(*architecture_, model, samples, request);
        const int rows = request.rows.empty() ? samples.size() : count(request.rows);
        const MemoryPlan memory = planMemory(*architecture_, experiment, rows, request.gradient != Gradient::None);
        prepare(outcome_, *architecture_, rows, request, runningRowsOf(experiment).kinetic.has_value());

        working_.resize(architecture_->workingCount);
        architecture_->expand(model.weights, working_);
        workingGradient_.assign(outcome_.gradient.empty() ? 0 : working_.size(), 0);

        Batch batch{model, *architecture_, working_, samples, request, outcome_, tapeBytes, memory.mostSteps};
        prepareSeries(batch);
        const int tiles = ceilDivide(rows, architecture_->samplesPerTile());
        const int groupTiles = ceilDivide(pooledRows(experiment), architecture_->samplesPerTile());
        const int stride = experiment.solver.pooled() ? groupTiles : tiles;
        for (int first = 0; first < tiles && !request.stop.stop_requested(); first += stride) {
            const int together = std::min(stride, tiles - first);
            deal(first, together, experiment.solver.adaptive());
            if (experiment.solver.pooled()) {
                batch.tapeBytes = std::min(tapeBytes, 4 * tapeBytes / together);
                solveInStep(batch);
            } else {
                solveApart(batch, memory.tilesAtOnce);
            }
            for (int chunk = 0; chunk < chunks_ && batch.differentiates(); ++chunk)
                kernels::addScaled(workingGradient_.data(), 1, gradients_.row(chunk).data(), count(workingGradient_));
        }
        if (batch.differentiates())
            architecture_->contract(model.weights, workingGradient_, outcome_.gradient);
        return outcome_;
    }

private:
    /// Adaptive tiles differ in cost, so they need more chunks to keep all threads busy.
    void deal(int firstTile, int tiles, bool adaptive) {
        const int parameters = count(workingGradient_);
        firstTile_ = firstTile;
        tiles_ = tiles;
        chunks_ =
            std::min(tiles, parameters == 0 ? 8 * mostChunks
                                            : std::clamp(mostChunkFloats / parameters, 2,
                                                         adaptive ? mostChunks : std::clamp(tiles / 4, 8, mostChunks)));
        // A spare cache line between rows keeps threads from writing to the same one.
        if (parameters > 0 && (gradients_.rows() < chunks_ || gradients_.columns() != parameters + 16))
            gradients_.assign(chunks_, parameters + 16);
    }

    int chunkStart(int chunk) const { return static_cast<int>(std::int64_t{tiles_} * chunk / chunks_); }

    float* clearedGradient(int chunk) {
        if (outcome_.gradient.empty())
            return nullptr;
        std::ranges::fill(gradients_.row(chunk), 0);
        return gradients_.row(chunk).data();
    }

    void bindJobs(const Batch& batch, int needed) {
        while (count(jobs_) < needed)
            jobs_.push_back(std::make_unique<TileJob>());
        for (int i = 0; i < needed; ++i)
            jobs_[i]->bind(batch);
    }

    /// Each thread takes a tile all the way while it is in cache; threads never meet.
    void solveApart(const Batch& batch, int tilesAtOnce) {
        const auto solveChunk = [&](int chunk, int job) {
            float* const gradient = clearedGradient(chunk);
            for (int tile = chunkStart(chunk); tile < chunkStart(chunk + 1); ++tile) {
                if (batch.request.stop.stop_requested())
                    return;
                jobs_[job]->begin(firstTile_ + tile, gradient);
                TileSolver* solver = nullptr;
                solveTogether(batch, {&jobs_[job], 1}, {&solver, 1}, [](FunctionRef<void(int)> task) { task(0); });
            }
            jobs_[job]->flushGradient();
        };
        bindJobs(batch, std::min(pool_.threads(), tilesAtOnce));
        if (pool_.threads() <= tilesAtOnce) {
            pool_.run(chunks_, solveChunk);
            return;
        }
        pool_.run(tilesAtOnce, [&](int job, int /*worker*/) {
            for (int chunk = job; chunk < chunks_; chunk += tilesAtOnce)
                solveChunk(chunk, job);
        });
    }

    /// Batch control: all tiles make each attempt together.
    void solveInStep(const Batch& batch) {
        bindJobs(batch, tiles_);
        solvers_.resize(tiles_);
        pool_.run(chunks_, [&](int chunk, int /*worker*/) {
            float* const gradient = clearedGradient(chunk);
            for (int tile = chunkStart(chunk); tile < chunkStart(chunk + 1); ++tile)
                jobs_[tile]->begin(firstTile_ + tile, gradient);
        });
        const auto forEach = [&](FunctionRef<void(int)> task) {
            pool_.run(chunks_, [&](int chunk, int /*worker*/) {
                for (int tile = chunkStart(chunk); tile < chunkStart(chunk + 1); ++tile)
                    task(tile);
            });
        };
        solveTogether(batch, std::span(jobs_).first(tiles_), solvers_, forEach);
        if (batch.differentiates())
            forEach([&](int tile) { jobs_[tile]->flushGradient(); });
    }

    ThreadPool& pool_;
    std::optional<Architecture> architecture_;
    bool statesOnly_ = false;
    std::vector<std::unique_ptr<TileJob>> jobs_;
    std::vector<TileSolver*> solvers_;
    std::vector<float> working_;
    std::vector<float> workingGradient_;
    Grid<float> gradients_;
    Outcome outcome_;
    int firstTile_ = 0;
    int tiles_ = 0;
    int chunks_ = 0;
};

BatchSolver::BatchSolver(ThreadPool& pool) : pool_(pool), implementation_(std::make_unique<Implementation>(pool)) {}

BatchSolver::~BatchSolver() = default;

const Outcome& BatchSolver::solve(const Model& model, const Samples& samples, const Request& request) {
    return implementation_->solve(model, samples, request, tapeBytes);
}

} // namespace odescope
