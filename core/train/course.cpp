#include "core/train/course.h"

#include "core/simd/row_kernels.h"

#include <cmath>

namespace odescope {

std::span<const float> Course::givenStart(int lane) const {
    const Grid<float>& starts = batch_->samples.starts;
    const int sample = batch_->sampleAt(first_ + lane);
    return starts.empty() || std::isnan(starts(sample, 0)) ? std::span<const float>() : starts.row(sample);
}

void Course::begin(const Batch& batch, const Binding& binding, const Dynamics& dynamics, int first, int size,
                   Lanes* state, Depths& ends) {
    batch_ = &batch;
    binding_ = &binding;
    forcingRow_ = dynamics.forcingRow();
    first_ = first;
    size_ = size;
    longest_ = 1;
    sums_ = {};
    const int entries = batch.architecture.stateSize;
    copyRows(atLeast(entered_, entries), state, entries);
    for (int l = 0; l < size; ++l) {
        stretches_[l] = batch.samples.stretches[batch.sampleAt(first + l)];
        longest_ = std::max(longest_, stretches_[l].rows);
        ends[l] = record().depths[stretches_[l].last()];
        batch.architecture.write(state, l, givenStart(l));
    }
    rowsToAdd_ = longest_;
    if (batch.differentiates())
        zeroRows(atLeast(rowBars_, longest_ * entries), longest_ * entries);
    score(0, state, LaneMask().set());
}

void Course::setSlopes(int piece, Lanes* state) const {
    const Grid<float>& forcings = record().forcings;
    for (int l = 0; l < size_ && !forcings.empty(); ++l) {
        const int from = stretches_[l].at(piece / segments());
        const int to = stretches_[l].at(piece / segments() + 1);
        for (int c = 0; c < forcings.columns(); ++c)
            state[forcingRow_ + forcings.columns() + c][l] =
                from == to ? 0
                           : static_cast<float>((forcings(to, c) - forcings(from, c)) /
                                                (record().depths[to] - record().depths[from]));
    }
}

Piece Course::open(int piece, Lanes* state) const {
    const SolverSettings& solver = binding_->experiment->solver;
    const int row = piece / segments();
    // Rows are mostly close enough for one adaptive step.
    Piece way{.segment = piece % segments(), .steps = solver.adaptive() ? 1 : solver.steps};
    const auto boundary = [&](int segment) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        return segment == 0            ? -infinity
               : segment == segments() ? infinity
                                       : binding_->settings().depth.span * segment / segments();
    };
    for (int l = 0; l < size_; ++l) {
        const int at = stretches_[l].at(row);
        const double from = record().depths[at];
        const double to = record().depths[stretches_[l].at(row + 1)];
        way.from[l] = std::clamp(boundary(way.segment), from, to);
        way.to[l] = std::clamp(boundary(way.segment + 1), from, to);
        for (int c = 0; way.segment == 0 && c < record().forcings.columns(); ++c)
            state[forcingRow_ + c][l] = record().forcings(at, c);
    }
    setSlopes(piece, state);
    return way;
}

void Course::close(int piece, const Lanes* state, LaneMask sound) {
    if ((piece + 1) % segments() == 0)
        score((piece + 1) / segments(), state, sound);
}

void Course::score(int row, const Lanes* state, LaneMask sound) {
    const Architecture& architecture = batch_->architecture;
    Outcome& outcome = batch_->outcome;
    const Readout readout(*binding_);
    Lanes* const outputs = readout.forward(state, atLeast(frame_, readout.frameRows()));
    Lanes* const outputBar = atLeast(deltas_, readout.deltaRows()) + readout.outputDeltaOffset();
    zeroRows(outputBar, architecture.settings.outputs);
    for (int l = 0; l < size_; ++l) {
        const Stretch& stretch = stretches_[l];
        if (row >= stretch.rows || !sound[l])
            continue;
        const int position = outcome.firstRows[first_ + l] + row;
        architecture.read(outputs, l, outcome.rowOutputs.row(position));
        architecture.read(state, l, outcome.rowStates.row(position));
        if (row < stretch.scoredFrom)
            continue;
        const int at = stretch.at(row);
        const Observation sample{
            *binding_->experiment,  batch_->model.encoding, record().depths[at], {}, {outputs, l}, 0, {}, 1,
            record().values.row(at)};
        Cotangents cotangents{
            1 / std::max(batch_->cells, 1.0), batch_->request.gradient == Gradient::ForTraining, {}, {outputBar, l}};
        sums_[l] += architecture.task.loss(sample, cotangents);
    }
    if (!batch_->differentiates())
        return;
    readout.reverse(frame_.data(), deltas_.data(), rowBars_.data() + row * architecture.stateSize);
    const Pass pass{frame_.data(), deltas_.data()};
    readout.addGradient({&pass, 1});
}

double Course::loss(int lane) const {
    return sums_[lane] * batch_->outcome.size() / std::max(batch_->cells, 1.0);
}

void Course::addCotangentsFrom(int piece, Lanes* stateBar) {
    const int entries = batch_->architecture.stateSize;
    for (; rowsToAdd_ > 0 && (rowsToAdd_ - 1) * segments() > piece; --rowsToAdd_)
        kernels::addRows(stateBar, rowBars_.data() + (rowsToAdd_ - 1) * entries, entries);
}

void Course::finishCotangent(Lanes* stateBar) {
    addCotangentsFrom(-1, stateBar);
    for (int l = 0; l < size_; ++l) {
        const std::span<const float> start = givenStart(l);
        const bool draws = stretches_[l].opensSeries && batch_->request.gradient == Gradient::ForTraining;
        for (int r = 0; r < count(start); ++r)
            stateBar[r][l] =
                draws ? 2 * (entered_[r][l] - start[r]) / static_cast<float>(std::max(batch_->cells, 1.0)) : 0;
    }
}

} // namespace odescope
