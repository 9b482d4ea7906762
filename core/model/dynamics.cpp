#include "core/model/dynamics.h"

#include "core/model/curve.h"
#include "core/model/readout.h"
#include "core/simd/row_kernels.h"

namespace odescope {

void Dynamics::bind(const Binding& binding, bool oneDepth) {
    binding_ = &binding;
    field_.bind(binding, oneDepth);
    const ModelSettings& model = binding.settings();
    const Task task = binding.architecture->task;
    const int entryRows = binding.architecture->entryRows();
    depthRows_ = model.variance.kind == VarianceKind::Concat ? entryRows : 0;
    controlRows_ = binding.architecture->controlSize * entryRows;
    stateRows_ = stateSize_ = binding.architecture->stateSize * entryRows;
    const auto rowIf = [&](bool needed) { return needed ? std::optional(stateRows_++) : std::nullopt; };
    running_ = {rowIf(task == Task::Density), rowIf(task == Task::Tracking),
                rowIf(binding.experiment->training.kinetic > 0)};
    frameRows_ = field_.frameRows() + (running_.tracking ? Readout(binding).frameRows() : 0);
    deltaRows_ = field_.net().deltaRows() + (running_.tracking ? Readout(binding).deltaRows() : 0);

    // q[:k]′ = p₁,  q[k:]′ = f[k:],  pᵢ′ = pᵢ₊₁,  and the last p′ = f[:k]
    const int positions = model.positionSize() * entryRows;
    const int k = model.order.degree > 1 ? model.higherOrderSize() * entryRows : 0;
    fromField_ = {{{0, stateSize_ - k, k}, {k, k, positions - k}}};
    fromState_ = {{{positions, 0, k}, {positions + k, positions, stateSize_ - positions - k}}};
}

std::optional<int> Dynamics::spreadValues() const {
    const Architecture& architecture = *binding_->architecture;
    return architecture.layout ? std::optional(architecture.stateValues() + stateRows_ - stateSize_) : std::nullopt;
}

void Dynamics::setControl(const Lanes* control, Lanes* controlBar) {
    control_ = control;
    controlBar_ = controlBar;
}

Pass Dynamics::readoutPass(Pass pass) const {
    return {pass.frame + field_.frameRows(), pass.deltas + field_.net().deltaRows()};
}

void Dynamics::slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) {
    const Net& net = field_.net();
    copyRows(frame, state, stateSize_);
    copyRows(frame + stateSize_, control_, controlRows_);
    std::fill_n(frame + stateSize_ + controlRows_, depthRows_, place.depth);
    field_.forward(place, frame);

    const Lanes* const f = frame + net.outputOffset();
    for (const Move& move : fromField_)
        copyRows(slope + move.to, f + move.from, move.rows);
    for (const Move& move : fromState_)
        copyRows(slope + move.to, state + move.from, move.rows);
    zeroRows(slope + stateSize_, stateRows_ - stateSize_);
    if (running_.trace)
        for (int d = 0; d < net.tangents(); ++d)
            kernels::addRows(slope + *running_.trace, f + diagonal(d), 1);
    if (running_.tracking)
        trackingSlope(place, state, slope[*running_.tracking], frame + field_.frameRows());
    if (running_.kinetic)
        kernels::addDot(slope[*running_.kinetic], f, f, net.outputRows());
}

/// Leaves h_y(z) − β(s) in the place of the readout's output.
void Dynamics::trackingSlope(const Place& place, const Lanes* state, Lanes& slope, Lanes* frame) {
    const ModelSettings& model = binding_->settings();
    Lanes* const miss = Readout(*binding_).forward(state, frame);
    for (int d = 0; d < model.outputs; ++d) {
        float target = 0;
        for (int l = 0; l < laneCount; ++l) {
            if (l == 0 || place.depth[l] != place.depth[l - 1])
                target = static_cast<float>(
                    curveAt(binding_->experiment->data.curve, model.depth.span, place.depth[l], d).value);
            miss[d][l] -= target;
        }
    }
    kernels::addDot(slope, miss, miss, model.outputs);
}

void Dynamics::reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) {
    const Net& net = field_.net();
    Lanes* const fBar = deltas + net.outputDeltaOffset();
    for (const Move& move : fromField_)
        copyRows(fBar + move.from, slopeBar + move.to, move.rows);
    if (running_.kinetic) {
        const kernels::Term twice{2, frame + net.outputOffset()};
        kernels::combine(fBar, fBar, slopeBar[*running_.kinetic], {&twice, 1}, net.outputRows());
    }
    if (running_.trace) {
        zeroRows(fBar + stateSize_, net.tangents() * stateSize_);
        for (int d = 0; d < net.tangents(); ++d)
            fBar[diagonal(d)] = slopeBar[*running_.trace];
    }
    field_.reverse(segment, frame, deltas);

    copyRows(stateBar, deltas, stateSize_);
    zeroRows(stateBar + stateSize_, stateRows_ - stateSize_);
    for (const Move& move : fromState_)
        if (move.rows > 0)
            kernels::addRows(stateBar + move.from, slopeBar + move.to, move.rows);
    if (running_.tracking) {
        const Readout readout(*binding_);
        const Lanes* const readoutFrame = frame + field_.frameRows();
        Lanes* const readoutDeltas = deltas + net.deltaRows();
        const kernels::Term twice{2, readoutFrame + readout.outputOffset()};
        kernels::combine(readoutDeltas + readout.outputDeltaOffset(), nullptr, slopeBar[*running_.tracking],
                         {&twice, 1}, binding_->settings().outputs);
        readout.reverse(readoutFrame, readoutDeltas, stateBar);
    }
}

void Dynamics::addDepthCotangent(int /*segment*/, Pass pass, Lanes& depthBar) {
    for (int r = 0; r < depthRows_; ++r)
        kernels::addRows(&depthBar, pass.deltas + stateSize_ + controlRows_ + r, 1);
    field_.addDepthCotangent(pass, depthBar);
    if (!running_.tracking)
        return;
    const ModelSettings& model = binding_->settings();
    const Lanes* const missBar = readoutPass(pass).deltas + Readout(*binding_).outputDeltaOffset();
    for (int d = 0; d < model.outputs; ++d)
        for (int l = 0; l < laneCount; ++l) {
            const CurveValue curve =
                curveAt(binding_->experiment->data.curve, model.depth.span, field_.depthIn(pass.frame)[l], d);
            depthBar[l] -= missBar[d][l] * static_cast<float>(curve.slope);
        }
}

void Dynamics::addGradient(int segment, std::span<const Pass> passes) {
    field_.addGradient(segment, passes);
    if (controlBar_)
        for (const Pass& pass : passes)
            kernels::addRows(controlBar_, pass.deltas + stateSize_, controlRows_);
    if (running_.tracking) {
        std::array<Pass, mostPasses> readoutPasses;
        std::ranges::transform(passes, readoutPasses.begin(), [&](Pass pass) { return readoutPass(pass); });
        Readout(*binding_).addGradient({readoutPasses.data(), passes.size()});
    }
}

} // namespace odescope
