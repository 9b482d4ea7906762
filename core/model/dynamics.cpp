#include "core/model/dynamics.h"

#include "core/simd/row_kernels.h"

namespace odescope {

void Dynamics::bind(const Binding& binding, bool oneDepth) {
    binding_ = &binding;
    field_.bind(binding, oneDepth);
    const ModelSettings& model = binding.settings();
    readout_.emplace(binding);
    term_ = binding.architecture->term;
    const int entryRows = binding.architecture->entryRows();
    depthRows_ = model.variance.kind == VarianceKind::Concat ? entryRows : 0;
    controlRows_ = binding.architecture->controlSize * entryRows;
    stateSize_ = binding.architecture->stateSize * entryRows;
    const RunningRows running = runningRowsOf(*binding.experiment, term_ != nullptr);
    const auto behindState = [&](std::optional<int> row) {
        return row ? std::optional(stateSize_ + *row) : std::nullopt;
    };
    taskRow_ = behindState(running.ofTask);
    kineticRow_ = behindState(running.kinetic);
    forcings_ = model.forcings;
    stateRows_ = stateSize_ + running.count + 2 * forcings_;
    frameRows_ = field_.frameRows() + (term_ ? term_->frameRows(context()) : 0);
    deltaRows_ = field_.net().deltaRows() + (term_ ? term_->deltaRows(context()) : 0);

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

Pass Dynamics::termPass(Pass pass) const {
    return {pass.frame + field_.frameRows(), pass.deltas + field_.net().deltaRows()};
}

void Dynamics::slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) {
    const Net& net = field_.net();
    copyRows(frame, state, stateSize_);
    copyRows(frame + stateSize_, control_, controlRows_);
    copyRows(frame + stateSize_ + controlRows_, state + forcingRow(), forcings_);
    std::fill_n(frame + stateSize_ + controlRows_ + forcings_, depthRows_, place.depth);
    field_.forward(place, frame);

    const Lanes* const f = frame + net.outputOffset();
    for (const Move& move : fromField_)
        copyRows(slope + move.to, f + move.from, move.rows);
    for (const Move& move : fromState_)
        copyRows(slope + move.to, state + move.from, move.rows);
    zeroRows(slope + stateSize_, stateRows_ - stateSize_);
    copyRows(slope + forcingRow(), state + forcingRow() + forcings_, forcings_);
    if (term_)
        term_->addSlope(context(), place.depth, state, f, frame + field_.frameRows(), slope[*taskRow_]);
    if (kineticRow_)
        kernels::addDot(slope[*kineticRow_], f, f, net.outputRows());
}

void Dynamics::reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) {
    const Net& net = field_.net();
    Lanes* const fBar = deltas + net.outputDeltaOffset();
    for (const Move& move : fromField_)
        copyRows(fBar + move.from, slopeBar + move.to, move.rows);
    if (kineticRow_) {
        const kernels::Term twice{2, frame + net.outputOffset()};
        kernels::combine(fBar, fBar, slopeBar[*kineticRow_], {&twice, 1}, net.outputRows());
    }
    if (term_)
        term_->reverseToField(context(), slopeBar[*taskRow_], fBar);
    field_.reverse(segment, frame, deltas);

    copyRows(stateBar, deltas, stateSize_);
    zeroRows(stateBar + stateSize_, stateRows_ - stateSize_);
    for (const Move& move : fromState_)
        if (move.rows > 0)
            kernels::addRows(stateBar + move.from, slopeBar + move.to, move.rows);
    if (term_)
        term_->reverseToState(context(), frame + field_.frameRows(), slopeBar[*taskRow_], deltas + net.deltaRows(),
                              stateBar);
}

void Dynamics::addDepthCotangent(int /*segment*/, Pass pass, Lanes& depthBar) {
    for (int r = 0; r < depthRows_; ++r)
        kernels::addRows(&depthBar, pass.deltas + stateSize_ + controlRows_ + forcings_ + r, 1);
    field_.addDepthCotangent(pass, depthBar);
    if (term_)
        term_->addDepthCotangent(context(), field_.depthIn(pass.frame), termPass(pass), depthBar);
}

void Dynamics::addGradient(int segment, std::span<const Pass> passes) {
    field_.addGradient(segment, passes);
    if (controlBar_)
        for (const Pass& pass : passes)
            kernels::addRows(controlBar_, pass.deltas + stateSize_, controlRows_);
    if (term_) {
        std::array<Pass, mostPasses> ofTerm;
        std::ranges::transform(passes, ofTerm.begin(), [&](Pass pass) { return termPass(pass); });
        term_->addGradient(context(), {ofTerm.data(), passes.size()});
    }
}

} // namespace odescope
