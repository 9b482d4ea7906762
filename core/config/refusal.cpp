#include "core/config/refusal.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/config/limits.h"

namespace odescope {
namespace {

std::optional<Refusal> densityRefusal(const ModelSettings& model) {
    if (model.augmentation.kind != AugmentationKind::None)
        return Refusal{"model.augmentation.kind", "A density cannot be augmented: the change of variables needs a "
                                                  "state with as many dimensions as the data."};
    if (model.order.degree > 1)
        return Refusal{"model.order.degree", "A density cannot be of higher order: the velocities would be "
                                             "dimensions that the data does not have."};
    if (model.adaptiveDepth())
        return Refusal{"model.depth.kind", "A density cannot have adaptive depth: samples that stop at different "
                                           "depths no longer make an invertible map."};
    if (!model.output.hidden.empty())
        return Refusal{"model.output.hidden", "A density has no readout: the last state is scored by the Gaussian."};
    if (model.inputs > limits::densityInputs)
        return Refusal{"model.inputs", fmt::format("The exact trace is limited to {} inputs, and the data has {}.",
                                                   limits::densityInputs, model.inputs)};
    const Points& means = model.base.means;
    if (!means.empty() && model.inputs > 0 && (count(means) != model.outputs || count(means[0]) != model.inputs))
        return Refusal{"model.base.means",
                       fmt::format("The base needs one mean of length {} for each of the {} classes, but has {} of "
                                   "length {}.",
                                   model.inputs, model.outputs, means.size(), means[0].size())};
    return std::nullopt;
}

std::optional<Refusal> imageRefusal(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (experiment.task != Task::Auto && experiment.task != Task::Classification)
        return Refusal{"task", "Images can only be classified."};
    if (model.output.kind == OutputKind::Identity)
        return Refusal{"model.output.kind",
                       "The state of an image is an image, so its class needs the learned readout."};
    if (model.imageSize.size() > 2)
        return Refusal{"model.image_size", "An image's size is its height and its width."};
    const auto widest = [](const Widths& widths) { return widths.empty() ? 0 : std::ranges::max(widths); };
    for (const auto& [key, channels] : {std::pair("model.field.hidden", widest(model.field.hidden)),
                                        std::pair("model.augmentation.hidden", widest(model.augmentation.hidden)),
                                        std::pair("model.augmentation.dims", model.positionSize()),
                                        std::pair("model.order.degree", model.stateSize())})
        if (channels > limits::channels)
            return Refusal{key, fmt::format("That makes {} channels; the limit is {}.", channels, limits::channels)};
    const std::int64_t most = limits::pooledValues / std::max(1, model.stateSize() * model.pixels());
    if (experiment.solver.pooled() && experiment.training.batch > most)
        return Refusal{"solver.control",
                       fmt::format("Batch control holds the whole batch in memory, and is limited to {} "
                                   "images of this model. Use a smaller batch, or control per sample.",
                                   most)};
    return std::nullopt;
}

std::optional<Refusal> sizeRefusal(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (model.order.degree > 1 && model.order.dims > model.positionSize())
        return Refusal{"model.order.dims", fmt::format("{} dimensions cannot be of higher order: the position has {}.",
                                                       model.order.dims, model.positionSize())};
    if (model.stateSize() > limits::stateSize)
        return Refusal{"model.order.degree", fmt::format("The state would have {} entries; the limit is {}.",
                                                         model.stateSize(), limits::stateSize)};
    if (experiment.task != Task::Density && model.output.kind == OutputKind::Identity &&
        model.outputs > model.stateSize())
        return Refusal{"model.output.kind",
                       fmt::format("The identity readout cannot take {} outputs from a state of {}. Augment the "
                                   "state, or use the learned readout.",
                                   model.outputs, model.stateSize())};
    if (experiment.task == Task::Classification && model.outputs == 1)
        return Refusal{"model.outputs", "Classification needs at least two classes."};
    const int curveSize = experiment.data.curve.empty() ? 2 : count(experiment.data.curve[0]);
    if (experiment.task == Task::Tracking && model.outputs != curveSize)
        return Refusal{"model.outputs", fmt::format("The curve has {} coordinates, but the model {} outputs.",
                                                    curveSize, model.outputs)};
    return std::nullopt;
}

} // namespace

std::optional<Refusal> refusalOf(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    if (model.takesImages())
        if (auto refusal = imageRefusal(experiment))
            return refusal;
    if (experiment.task == Task::Density)
        if (auto refusal = densityRefusal(model))
            return refusal;
    if (model.augmentation.kind == AugmentationKind::InputLayer && model.augmentation.keepInput &&
        model.augmentation.dims == 0)
        return Refusal{"model.augmentation.keep_input",
                       "With the input kept and no extra dimensions, the input layer has nothing to compute."};
    if (experiment.task == Task::Tracking && model.depth.span == 0)
        return Refusal{"model.depth.span", "Tracking averages along the depth, so the span cannot be 0."};
    return model.inputs > 0 && model.outputs > 0 ? sizeRefusal(experiment) : std::nullopt;
}

void requireMeaningful(const Experiment& experiment) {
    if (const auto refusal = refusalOf(experiment))
        throw InputError("{}: {}", refusal->key, refusal->reason);
}

} // namespace odescope
