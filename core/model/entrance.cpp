#include "core/model/entrance.h"

#include "core/simd/row_kernels.h"

#include <cmath>
#include <numbers>

namespace odescope {
namespace {

/// How many leading entries of the state are the input itself.
int keptInputs(const ModelSettings& model) {
    const bool replaced = model.augmentation.kind == AugmentationKind::InputLayer && !model.augmentation.keepInput;
    return replaced ? 0 : model.inputs;
}

} // namespace

void Entrance::forward(const Binding& binding, const Lanes* inputs, Lanes* state, Depths& ends) {
    const Architecture& architecture = *binding.architecture;
    const ModelSettings& model = binding.settings();
    const auto apply = [&](const Part& part, Rows& frame, Lanes* out) {
        if (!part.net.exists())
            return;
        copyRows(atLeast(frame, part.net.frameRows()), inputs, model.inputs);
        part.net.forward(binding.weightsOf(part), frame.data(), *binding.scratch);
        copyRows(out, frame.data() + part.net.outputOffset(), part.net.outputs());
    };
    zeroRows(state, architecture.stateSize);
    copyRows(state, inputs, keptInputs(model));
    apply(architecture.input, inputFrame_, state + keptInputs(model));
    apply(architecture.start, startFrame_, state + model.positionSize());

    ends.fill(model.depth.span);
    if (!model.adaptiveDepth())
        return;
    Lanes raw{};
    apply(architecture.depth, depthFrame_, &raw);
    for (int l = 0; l < laneCount; ++l) {
        const double u = raw[l];
        ends[l] *= (std::max(u, 0.0) + std::log1p(std::exp(-std::abs(u)))) / std::numbers::ln2;
    }
}

void Entrance::reverse(const Binding& binding, const Lanes* stateBar, const Lanes& endBar, Lanes* inputBar) {
    const Architecture& architecture = *binding.architecture;
    const ModelSettings& model = binding.settings();
    const auto pull = [&](const Part& part, const Rows& frame, const Lanes* outputBar) {
        if (!part.net.exists())
            return;
        Lanes* const deltas = atLeast(deltas_, part.net.deltaRows());
        copyRows(deltas + part.net.outputDeltaOffset(), outputBar, part.net.outputs());
        part.net.reverse(binding.weightsOf(part), frame.data(), deltas, *binding.scratch);
        const Pass pass{frame.data(), deltas};
        part.net.addGradient({&pass, 1}, binding.gradient + part.offset, *binding.scratch);
        kernels::addRows(inputBar, deltas, model.inputs);
    };
    kernels::addRows(inputBar, stateBar, keptInputs(model));
    pull(architecture.input, inputFrame_, stateBar + keptInputs(model));
    pull(architecture.start, startFrame_, stateBar + model.positionSize());

    if (!model.adaptiveDepth())
        return;
    const Lanes& raw = depthFrame_[architecture.depth.net.outputOffset()];
    Lanes rawBar;
    for (int l = 0; l < laneCount; ++l)
        rawBar[l] = static_cast<float>(endBar[l] * model.depth.span / std::numbers::ln2 / (1 + std::exp(-raw[l])));
    pull(architecture.depth, depthFrame_, &rawBar);
}

} // namespace odescope
