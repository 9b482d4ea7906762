#include "core/model/entrance.h"

#include "core/simd/row_kernels.h"

#include <cmath>
#include <numbers>

namespace odescope {
namespace {

/// How many leading rows of the state are the input itself.
int keptRows(const Architecture& architecture) {
    const ModelSettings& model = architecture.settings;
    const bool replaced = model.augmentation.kind == AugmentationKind::InputLayer && !model.augmentation.keepInput;
    return replaced ? 0 : model.inputs * architecture.entryRows();
}

} // namespace

void Entrance::forward(const Binding& binding, const Lanes* inputs, Lanes* state, Depths& ends) {
    const Architecture& architecture = *binding.architecture;
    const ModelSettings& model = binding.settings();
    const auto apply = [&](const Part& part, Rows& frame, Lanes* out) {
        if (!part.exists())
            return;
        copyRows(atLeast(frame, part.net->frameRows()), inputs, part.net->inputRows());
        part.net->forward(binding.weightsOf(part), frame.data(), *binding.scratch);
        copyRows(out, frame.data() + part.net->outputOffset(), part.net->outputRows());
    };
    zeroRows(state, architecture.stateSize * architecture.entryRows());
    copyRows(state, inputs, keptRows(architecture));
    apply(architecture.input, inputFrame_, state + keptRows(architecture));
    apply(architecture.start, startFrame_, state + model.positionSize() * architecture.entryRows());

    ends.fill(model.depth.span);
    if (!model.adaptiveDepth())
        return;
    Lanes raw{};
    apply(architecture.depth, depthFrame_, &raw);
    for (int l = 0; l < laneCount; ++l) {
        const double u = raw[l % architecture.samplesPerTile()];
        ends[l] *= (std::max(u, 0.0) + std::log1p(std::exp(-std::abs(u)))) / std::numbers::ln2;
    }
}

void Entrance::reverse(const Binding& binding, const Lanes* stateBar, const Lanes& endBar, Lanes* inputBar) {
    const Architecture& architecture = *binding.architecture;
    const ModelSettings& model = binding.settings();
    const auto pull = [&](const Part& part, const Rows& frame, const Lanes* outputBar) {
        if (!part.exists())
            return;
        Lanes* const deltas = atLeast(deltas_, part.net->deltaRows());
        copyRows(deltas + part.net->outputDeltaOffset(), outputBar, part.net->outputRows());
        part.net->reverse(binding.weightsOf(part), frame.data(), deltas, *binding.scratch);
        const Pass pass{frame.data(), deltas};
        part.net->addGradient({&pass, 1}, binding.gradientOf(part), *binding.scratch);
        kernels::addRows(inputBar, deltas, part.net->inputRows());
    };
    kernels::addRows(inputBar, stateBar, keptRows(architecture));
    pull(architecture.input, inputFrame_, stateBar + keptRows(architecture));
    pull(architecture.start, startFrame_, stateBar + model.positionSize() * architecture.entryRows());

    if (!model.adaptiveDepth())
        return;
    const Lanes& raw = depthFrame_[architecture.depth.net->outputOffset()];
    Lanes rawBar{};
    for (int l = 0; l < laneCount; ++l) {
        const int sample = l % architecture.samplesPerTile();
        rawBar[sample] +=
            static_cast<float>(endBar[l] * model.depth.span / std::numbers::ln2 / (1 + std::exp(-raw[sample])));
    }
    pull(architecture.depth, depthFrame_, &rawBar);
}

} // namespace odescope
