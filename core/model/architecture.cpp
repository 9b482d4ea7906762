#include "core/model/architecture.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/config/limits.h"
#include "core/nn/conv_net.h"
#include "core/nn/folded_trace_net.h"
#include "core/schema/combinations.h"

namespace odescope {
namespace {

bool hasSets(const ModelSettings& model) {
    return model.variance.kind == VarianceKind::Galerkin || model.variance.kind == VarianceKind::Stacked;
}

} // namespace

Architecture::Architecture(const Experiment& experiment, bool statesOnly)
    : task(taskOf(experiment)), term(statesOnly ? nullptr : task.runningTerm()), settings(experiment.model) {
    const ModelSettings& model = settings;
    if (!hasTask(experiment) || model.inputs == 0 || model.outputs == 0)
        throw InputError("A model needs task, model.inputs and model.outputs to be set.");
    requireMeaningful(experiment);
    const bool tangents = term && term->needsTangents();
    stateSize = model.stateSize();
    if (model.dataControl)
        controlSize = task.hasBase ? model.outputs : model.inputs;

    if (model.takesImages() && model.imageSize.empty())
        throw InputError("A convolutional model needs model.image_size to be set.");
    if (model.takesImages())
        layout = std::make_shared<PixelLayout>(model.imageShape());

    const auto place = [&](std::string_view name, const std::shared_ptr<const Net>& net, int sets = 1) {
        const std::int64_t total = parameterCount + std::int64_t{sets} * net->parameterCount();
        if (total > limits::parameters)
            throw InputError("The model would have {} or more parameters; the limit is {}.", total, limits::parameters);
        if (const auto bytes = static_cast<std::int64_t>(sizeof(Lanes) * net->frameRows());
            layout && bytes > limits::activationBytes)
            throw InputError(
                "The net \"{}\" would need {} MB for each evaluation of one image; the limit is {} MB. Use fewer "
                "channels, or a smaller model.image_size.",
                name, bytes >> 20, limits::activationBytes >> 20);
        Part part{name, net, parameterCount, workingCount, sets};
        parameterCount = static_cast<int>(total);
        workingCount += sets * net->workingCount();
        return part;
    };
    const Activation activation = model.field.activation;
    const auto netOf = [&](auto forImages, int inputs, const Widths& hidden,
                           int outputs) -> std::shared_ptr<const Net> {
        if (layout)
            return std::make_shared<ConvNet>(forImages(layout, inputs, hidden, outputs, activation));
        return std::make_shared<DenseNet>(inputs, hidden, outputs, activation);
    };
    const ModelSettings::Augmentation& lift = model.augmentation;
    const int positions = model.positionSize();
    if (lift.kind == AugmentationKind::InputLayer)
        input = place("input", netOf(ConvNet::lift, model.inputs, lift.hidden, lift.keepInput ? lift.dims : positions));
    if (model.order.degree > 1 && model.order.learnedStart)
        start = place("start", netOf(ConvNet::lift, model.inputs, {}, stateSize - positions));

    const int extras = controlSize + model.forcings + (model.variance.kind == VarianceKind::Concat ? 1 : 0);
    const Widths& hidden = model.field.hidden;
    std::shared_ptr<const Net> f;
    if (layout)
        f = std::make_shared<ConvNet>(ConvNet::field(layout, stateSize, extras, hidden, positions, activation));
    else if (tangents && model.variance.kind != VarianceKind::Galerkin && FoldedTraceNet::suits(hidden, positions))
        f = std::make_shared<FoldedTraceNet>(stateSize + extras, hidden, positions, activation);
    else
        f = std::make_shared<DenseNet>(stateSize + extras, hidden, positions, activation, tangents ? stateSize : 0);
    field = place("field", f, model.variance.kind == VarianceKind::Galerkin ? model.variance.terms : model.segments());

    if (model.adaptiveDepth())
        depth = place("depth", netOf(ConvNet::head, model.inputs, model.depth.hidden, 1));
    if (!task.hasBase && model.output.kind == OutputKind::Linear)
        output = place("output", netOf(ConvNet::head, stateSize, model.output.hidden, model.outputs));
}

void Architecture::expand(std::span<const float> parameters, std::span<float> working) const {
    for (const Part* part : parts())
        for (int set = 0; part->exists() && set < part->sets; ++set)
            part->net->expand(&parameters[part->offset + set * part->net->parameterCount()],
                              &working[part->workingOffset + set * part->net->workingCount()]);
}

void Architecture::contract(std::span<const float> parameters, std::span<const float> workingGradient,
                            std::span<float> gradient) const {
    for (const Part* part : parts())
        for (int set = 0; part->exists() && set < part->sets; ++set)
            part->net->contract(&parameters[part->offset + set * part->net->parameterCount()],
                                &workingGradient[part->workingOffset + set * part->net->workingCount()],
                                &gradient[part->offset + set * part->net->parameterCount()]);
}

template <class Visit>
void Architecture::forEachPlace(int sample, int size, const Visit& visit) const {
    for (int index = 0, entry = 0; index < size; ++entry) {
        if (!layout)
            visit(index++, entry * laneCount + sample);
        else
            for (const int place : layout->places())
                visit(index++, entry * layout->rows() * laneCount + place);
    }
}

void Architecture::read(const Lanes* rows, int sample, std::span<float> out) const {
    forEachPlace(sample, count(out), [&](int index, int place) { out[index] = numberAt(rows, place); });
}

void Architecture::write(Lanes* rows, int sample, std::span<const float> values) const {
    forEachPlace(sample, count(values), [&](int index, int place) { numberAt(rows, place) = values[index]; });
}

std::vector<TensorSlot> Architecture::tensors() const {
    std::vector<TensorSlot> slots;
    for (const Part* part : parts()) {
        if (!part->exists())
            continue;
        int index = 0;
        const auto add = [&](std::string_view role, std::vector<std::int64_t> shape, int offset, int size) {
            if (part == &field && hasSets(settings))
                shape.insert(shape.begin(), part->sets);
            slots.push_back({fmt::format("{}.{}.{}", part->name, index, role), shape, part->offset + offset, size,
                             part->sets, part->net->parameterCount()});
        };
        for (const Net::Layer& layer : part->net->layers()) {
            if (layer.kind == Net::LayerKind::Pool)
                continue;
            add("weight", layer.weightShape(), layer.weights, layer.bias - layer.weights);
            if (layer.end > layer.bias)
                add("bias", {layer.outputs}, layer.bias, layer.outputs);
            ++index;
        }
    }
    return slots;
}

} // namespace odescope
