#include "core/schema/combinations.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/tasks/task.h"

namespace odescope {
namespace {

std::optional<Refusal> imageRefusal(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (!taskOf(experiment).takesImages)
        return Refusal{"task", Message("Images can only be classified.")};
    if (model.output.kind == OutputKind::Identity)
        return Refusal{"model.output.kind",
                       Message("The state of an image is an image, so its class needs the learned readout.")};
    if (model.imageSize.size() > 2)
        return Refusal{"model.image_size", Message("An image's size is its height and its width.")};
    const auto widest = [](const Widths& widths) { return widths.empty() ? 0 : std::ranges::max(widths); };
    for (const auto& [key, channels] : {std::pair("model.field.hidden", widest(model.field.hidden)),
                                        std::pair("model.augmentation.hidden", widest(model.augmentation.hidden)),
                                        std::pair("model.augmentation.dims", model.positionSize()),
                                        std::pair("model.order.degree", model.stateSize())})
        if (channels > limits::channels)
            return Refusal{key, Message("That makes {} channels; the limit is {}.", channels, limits::channels)};
    const std::int64_t most = limits::pooledValues / std::max(1, model.stateSize() * model.pixels());
    if (experiment.solver.pooled() && experiment.training.batch > most)
        return Refusal{"solver.control", Message("Batch control holds the whole batch in memory, and is limited to {} "
                                                 "images of this model. Use a smaller batch, or control per sample.",
                                                 most)};
    return std::nullopt;
}

std::optional<Refusal> sizeRefusal(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (model.order.degree > 1 && model.order.dims > model.positionSize())
        return Refusal{"model.order.dims", Message("{} dimensions cannot be of higher order: the position has {}.",
                                                   model.order.dims, model.positionSize())};
    if (model.stateSize() > limits::stateSize)
        return Refusal{"model.order.degree", Message("The state would have {} entries; the limit is {}.",
                                                     model.stateSize(), limits::stateSize)};
    if (!taskOf(experiment).hasBase && model.output.kind == OutputKind::Identity && model.outputs > model.stateSize())
        return Refusal{"model.output.kind",
                       Message("The identity readout cannot take {} outputs from a state of {}. Augment the "
                               "state, or use the learned readout.",
                               model.outputs, model.stateSize())};
    return std::nullopt;
}

} // namespace

std::optional<Refusal> refusalOf(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (model.takesImages())
        if (auto refusal = imageRefusal(experiment))
            return refusal;
    if (auto refusal = taskOf(experiment).refusalOf(experiment))
        return refusal;
    if (experiment.training.objective == DensityObjective::FlowMatching && hasTask(experiment) &&
        !taskOf(experiment).hasBase)
        return Refusal{"training.objective", Message("Flow matching trains only a density. Set task=density.")};
    if (model.forcings > 0 && hasTask(experiment) && !taskOf(experiment).runsInTime)
        return Refusal{"model.forcings", Message("Only a dynamics has forcings.")};
    if (model.augmentation.kind == AugmentationKind::InputLayer && model.augmentation.keepInput &&
        model.augmentation.dims == 0)
        return Refusal{"model.augmentation.keep_input",
                       Message("With the input kept and no extra dimensions, the input layer has nothing to compute.")};
    return model.inputs > 0 && model.outputs > 0 ? sizeRefusal(experiment) : std::nullopt;
}

void requireMeaningful(const Experiment& experiment) {
    if (const auto refusal = refusalOf(experiment))
        throw InputError("{}: {}", refusal->key, refusal->reason);
}

} // namespace odescope
