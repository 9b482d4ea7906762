#include "core/model/architecture.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/config/refusal.h"

namespace odescope {
namespace {

bool hasSets(const ModelSettings& model) {
    return model.variance.kind == VarianceKind::Galerkin || model.variance.kind == VarianceKind::Stacked;
}

} // namespace

Architecture::Architecture(const Experiment& experiment) : task(experiment.task), settings(experiment.model) {
    const ModelSettings& model = settings;
    if (task == Task::Auto || model.inputs == 0 || model.outputs == 0)
        throw InputError("A model needs task, model.inputs and model.outputs to be set.");
    requireMeaningful(experiment);
    const bool density = task == Task::Density;
    stateSize = model.stateSize();
    if (model.dataControl)
        controlSize = density ? model.outputs : model.inputs;

    const auto place = [&](std::string_view name, int inputs, const Widths& hidden, int outputs, int sets = 1) {
        const bool needsTrace = density && name == "field";
        Part part{name, Net(inputs, hidden, outputs, model.field.activation, needsTrace ? stateSize : 0),
                  parameterCount, sets};
        const std::int64_t total = parameterCount + std::int64_t{sets} * part.net.parameterCount();
        if (total > limits::parameters)
            throw InputError("The model would have {} or more parameters; the limit is {}.", total, limits::parameters);
        parameterCount = static_cast<int>(total);
        return part;
    };
    const ModelSettings::Augmentation& lift = model.augmentation;
    if (lift.kind == AugmentationKind::InputLayer)
        input = place("input", model.inputs, lift.hidden, lift.keepInput ? lift.dims : model.positionSize());
    if (model.order.degree > 1 && model.order.learnedStart)
        start = place("start", model.inputs, {}, stateSize - model.positionSize());
    field = place("field", stateSize + controlSize + (model.variance.kind == VarianceKind::Concat ? 1 : 0),
                  model.field.hidden, model.positionSize(),
                  model.variance.kind == VarianceKind::Galerkin ? model.variance.terms : model.segments());
    if (model.adaptiveDepth())
        depth = place("depth", model.inputs, model.depth.hidden, 1);
    if (!density && model.output.kind == OutputKind::Linear)
        output = place("output", stateSize, model.output.hidden, model.outputs);
}

std::vector<TensorSlot> Architecture::tensors() const {
    std::vector<TensorSlot> slots;
    for (const Part* part : parts()) {
        int index = 0;
        const auto add = [&](std::string_view role, std::vector<std::int64_t> shape, int offset, int size) {
            if (part == &field && hasSets(settings))
                shape.insert(shape.begin(), part->sets);
            slots.push_back({fmt::format("{}.{}.{}", part->name, index, role), shape, part->offset + offset, size,
                             part->sets, part->net.parameterCount()});
        };
        for (const Net::Layer& layer : part->net.layers()) {
            add("weight", {layer.outputs, layer.inputs}, layer.weights, layer.outputs * layer.inputs);
            add("bias", {layer.outputs}, layer.bias, layer.outputs);
            ++index;
        }
    }
    return slots;
}

} // namespace odescope
