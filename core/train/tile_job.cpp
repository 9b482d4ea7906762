#include "core/train/tile_job.h"

#include "core/model/readout.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace odescope {
namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

} // namespace

void TileJob::bind(const Batch& batch) {
    batch_ = &batch;
    const Experiment& experiment = batch.model.experiment;
    binding_ = {&experiment, &batch.architecture, batch.workingWeights.data(), nullptr, &scratch_};
    reported_.resize(batch.architecture.reportedValues());
    const bool sharedSteps = !experiment.solver.adaptive() || experiment.solver.pooled();
    dynamics_.bind(binding_,
                   experiment.model.takesImages() || (sharedSteps && !experiment.model.adaptiveDepth() && !ofSeries()));
}

int TileJob::labelAt(int lane) const {
    const std::vector<int>& labels = batch_->samples.labels;
    return labels.empty() || binding_.settings().outputs == 1 ? 0 : labels[batch_->sampleAt(first_ + lane)];
}

void TileJob::loadSamples() {
    const ModelSettings& model = binding_.settings();
    const Samples& samples = batch_->samples;
    const int rows = model.inputs * batch_->architecture.entryRows();
    zeroRows(atLeast(inputs_, rows), rows);
    zeroRows(atLeast(inputBar_, rows), rows);
    if (samples.images) {
        pixels_.resize(samples.images->bytes.columns());
        batch_->model.encoding.encode(*samples.images, batch_->sampleAt(first_), pixels_);
    }
    for (int l = 0; l < size_; ++l)
        batch_->architecture.write(inputs_.data(), l,
                                   samples.images ? pixels_ : samples.inputs.row(batch_->sampleAt(first_ + l)));
    if (!batch_->architecture.task.hasBase) {
        dynamics_.setControl(inputs_.data(), batch_->request.inputGradient ? inputBar_.data() : nullptr);
        return;
    }
    zeroRows(atLeast(oneHot_, model.outputs), model.outputs);
    for (int l = 0; l < size_; ++l)
        oneHot_[labelAt(l)][l] = 1;
    dynamics_.setControl(oneHot_.data(), nullptr);
}

StepObserver* TileJob::prepareObserver() {
    const Request& request = batch_->request;
    if (batch_->differentiates() && batch_->usesAdjoint())
        return adjoint_.record(dynamics_);
    if (batch_->differentiates()) {
        tape_.reset(dynamics_, tableauOf(binding_.experiment->solver.method), batch_->tapeBytes,
                    binding_.settings().adaptiveDepth() ? &ends_ : nullptr);
        return &tape_;
    }
    PathRecorder::Gather gather;
    if (const Architecture& architecture = batch_->architecture; architecture.layout)
        gather = [&architecture](const Lanes* state, std::span<float> out) { architecture.read(state, 0, out); };
    recorder_.reset(request.depths, gather);
    if (request.depths.empty() && !request.stepRecords && !request.trailSpacing)
        return nullptr;
    Outcome& outcome = batch_->outcome;
    for (int l = 0; l < size_; ++l)
        recorder_.setTarget(
            l, {outcome.paths.row(first_ + l), request.stepRecords ? &outcome.steps[first_ + l] : nullptr,
                request.trailSpacing ? &outcome.trails[first_ + l] : nullptr, request.trailSpacing.value_or(0)});
    return &recorder_;
}

void TileJob::begin(int tile, float* gradient) {
    first_ = tile * batch_->architecture.samplesPerTile();
    size_ = std::min(batch_->architecture.samplesPerTile(), batch_->outcome.size() - first_);
    binding_.gradient = gradient;
    loadSamples();
    SolverSettings settings = binding_.experiment->solver;
    settings.maxSteps = batch_->mostSteps;
    solver_.reset(dynamics_, settings, prepareObserver());
    zeroRows(solver_.state(), dynamics_.stateRows());
    entrance_.forward(binding_, inputs_.data(), solver_.state(), ends_);
    if (ofSeries())
        course_.begin(*batch_, binding_, dynamics_, first_, size_, solver_.state(), ends_);
    for (int l = 0; l < laneCount; ++l) {
        if (l < size_ && batch_->request.backFrom)
            batch_->architecture.write(solver_.state(), l, batch_->request.backFrom->row(batch_->sampleAt(first_ + l)));
        if (l < size_ && !std::isfinite(ends_[l]))
            solver_.fail(LaneMask().set(l), SolveStatus::NotFinite);
        // Spare lanes get no depth, and so cost no steps.
        if (l >= busyLanes() || !std::isfinite(ends_[l]))
            ends_[l] = 0;
    }
}

int TileJob::pieces() const {
    return ofSeries() ? course_.pieces() : binding_.settings().segments() + (batch_->request.until ? 1 : 0);
}

void TileJob::closePiece(int index) {
    if (!ofSeries())
        return;
    LaneMask sound;
    for (int l = 0; l < size_; ++l)
        sound[l] = solver_.status()[l] == SolveStatus::Done;
    course_.close(index, solver_.state(), sound);
}

void TileJob::openPiece(int index) {
    if (ofSeries()) {
        solver_.setPiece(course_.open(index, solver_.state()));
        return;
    }
    const ModelSettings& model = binding_.settings();
    const SolverSettings& solver = binding_.experiment->solver;
    const Request& request = batch_->request;
    const int segments = model.segments();
    Piece piece{.segment = request.backFrom ? segments - 1 - index : std::min(index, segments - 1),
                .steps = solver.adaptive() ? 0 : solver.steps};
    const auto boundary = [&](int segment, int lane) {
        return segment == segments
                   ? ends_[lane]
                   : std::min(ends_[lane], std::max(request.from, model.depth.span * segment / segments));
    };
    for (int l = 0; l < busyLanes(); ++l) {
        piece.from[l] = boundary(std::max(piece.segment, request.backFrom ? 0 : index), l);
        piece.to[l] = index == segments ? std::max(*request.until, ends_[l]) : boundary(piece.segment + 1, l);
    }
    if (index == segments && model.depth.span > 0)
        piece.steps *= std::max(1, static_cast<int>(std::ceil((*request.until / model.depth.span - 1) * segments)));
    if (request.backFrom)
        std::swap(piece.from, piece.to);
    solver_.setPiece(piece);
}

bool TileJob::failed() const {
    return std::any_of(solver_.status().begin(), solver_.status().begin() + size_,
                       [](SolveStatus status) { return status != SolveStatus::Done; });
}

double TileJob::score(int lane, Lanes* outputs, Lanes* outputBar) {
    const Experiment& experiment = *binding_.experiment;
    const Samples& samples = batch_->samples;
    const Lane state{solver_.state(), lane};
    const Lane stateBar{stateBar_.data(), lane};
    // The lanes of an image each hold a part of its integrals.
    const int lanes = laneCount / batch_->architecture.samplesPerTile();
    const auto integralIn = [&](int row) { return std::accumulate(&state[row], &state[row] + lanes, 0.0F); };
    const std::optional<int> taskRow = dynamics_.taskRow();

    const Observation sample{experiment,
                             batch_->model.encoding,
                             ends_[lane],
                             state,
                             {outputs, lane},
                             taskRow ? integralIn(*taskRow) : 0,
                             samples.labels.empty() ? std::nullopt : std::optional(labelAt(lane)),
                             samples.balance.empty() ? 1 : samples.balance[labelAt(lane)],
                             samples.targets.empty() ? std::span<const float>()
                                                     : samples.targets.row(batch_->sampleAt(first_ + lane))};
    Cotangents cotangents{
        1.0 / batch_->outcome.size(), batch_->request.gradient == Gradient::ForTraining, stateBar, {outputBar, lane}};
    const TaskLogic& task = batch_->architecture.task;
    const double loss = ofSeries() ? course_.loss(lane) : task.loss(sample, cotangents);
    task.report(sample, loss, reported_);
    endBar_[lane] = cotangents.depth;
    if (taskRow)
        std::fill_n(&stateBar[*taskRow], lanes, cotangents.integral);
    if (const std::optional<int> row = dynamics_.kineticRow()) {
        // For series it is a mean over time.
        const double perDepth = batch_->duration > 0 ? batch_->outcome.size() / batch_->duration : 1;
        float bar = 0;
        batch_->outcome.penalties[first_ + lane] =
            weighIntegralOfSquare(integralIn(*row), experiment.training.kinetic * perDepth, cotangents.weight, bar);
        std::fill_n(&stateBar[*row], lanes, bar);
    }
    return loss;
}

void TileJob::finishForward() {
    Outcome& outcome = batch_->outcome;
    const Readout readout(binding_);
    const bool reads = !batch_->architecture.task.hasBase;
    Lanes* const outputs =
        reads ? readout.forward(solver_.state(), atLeast(readoutFrame_, readout.frameRows())) : nullptr;
    Lanes* const outputBar = atLeast(readoutDeltas_, readout.deltaRows()) + readout.outputDeltaOffset();
    zeroRows(outputBar, binding_.settings().outputs);
    zeroRows(atLeast(stateBar_, dynamics_.stateRows()), dynamics_.stateRows());
    endBar_ = {};
    if (!batch_->differentiates())
        recorder_.finish(solver_.state());

    for (int l = 0; l < size_; ++l) {
        const int position = first_ + l;
        outcome.losses[position] = score(l, outputs, outputBar);
        if (!std::ranges::all_of(reported_, [](float value) { return std::isfinite(value); }))
            solver_.fail(LaneMask().set(l), SolveStatus::NotFinite);
        const bool tapeIsFull = solver_.status()[l] == SolveStatus::TooManySteps &&
                                batch_->mostSteps < binding_.experiment->solver.maxSteps;
        outcome.status[position] = tapeIsFull ? SolveStatus::TapeFull : solver_.status()[l];
        outcome.nfe[position] = solver_.evaluations()[l];
        outcome.stops[position] = ends_[l];
        batch_->architecture.read(solver_.state(), l, outcome.states.row(position));
        if (solver_.status()[l] != SolveStatus::Done) {
            std::ranges::fill(reported_, notANumber);
            outcome.losses[position] = notANumber;
        } else {
            outcome.guesses[position] = batch_->architecture.task.guess(reported_).value_or(-1);
        }
        std::copy_n(reported_.begin(), outcome.outputs.columns(), outcome.outputs.row(position).begin());
    }
    if (reads && batch_->differentiates()) {
        readout.reverse(readoutFrame_.data(), readoutDeltas_.data(), stateBar_.data());
        const Pass pass{readoutFrame_.data(), readoutDeltas_.data()};
        readout.addGradient({&pass, 1});
    }
}

void TileJob::backpropagate() {
    tape_.reverse(stateBar_.data(), endBar_, batch_->request.stop, [&](int piece) {
        if (ofSeries())
            course_.addCotangentsFrom(piece, stateBar_.data());
    });
}

void TileJob::beginAdjoint() {
    adjoint_.begin(binding_.experiment->solver, ends_, solver_.state(), stateBar_.data());
    if (binding_.settings().adaptiveDepth())
        adjoint_.addEndCotangent(endBar_);
}

void TileJob::openAdjointPiece(int index) {
    if (ofSeries()) {
        course_.addCotangentsFrom(adjoint_.forwardPiece(index), adjoint_.stateBar());
        course_.setSlopes(adjoint_.forwardPiece(index), adjoint_.solver().state());
    }
    adjoint_.openPiece(index);
}

void TileJob::finishGradient() {
    Outcome& outcome = batch_->outcome;
    const bool adjoint = batch_->usesAdjoint();

    Lanes* const stateBar = adjoint ? adjoint_.stateBar() : stateBar_.data();
    if (ofSeries())
        course_.finishCotangent(stateBar);
    entrance_.reverse(binding_, stateBar, endBar_, inputBar_.data());
    for (int l = 0; l < size_; ++l) {
        if (adjoint) {
            outcome.status[first_ + l] = adjoint_.solver().status()[l];
            outcome.backwardNfe[first_ + l] = adjoint_.solver().evaluations()[l];
        }
        if (batch_->request.stop.stop_requested())
            outcome.status[first_ + l] = SolveStatus::Cancelled;
        if (batch_->request.inputGradient)
            batch_->architecture.read(inputBar_.data(), l, outcome.inputGradient.row(first_ + l));
    }
}

} // namespace odescope
