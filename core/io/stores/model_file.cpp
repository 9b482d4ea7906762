#include "core/io/stores/model_file.h"

#include "core/config/limits.h"
#include "core/io/stores/encoding_json.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/safetensors.h"
#include "core/model/architecture.h"

#include <fmt/format.h>

namespace odescope {
namespace {

constexpr int formatVersion = 1;

TensorFile tensorsOf(const Experiment& experiment, std::span<const float> parameters) {
    TensorFile file;
    for (const TensorSlot& slot : Architecture(experiment).tensors()) {
        std::vector<float> values;
        for (int set = 0; set < slot.sets; ++set)
            std::ranges::copy(parameters.subspan(slot.offset + set * slot.stride, slot.size),
                              std::back_inserter(values));
        file.tensors[slot.name] = Tensor::of<float>(values, slot.shape);
    }
    return file;
}

std::vector<float> parametersIn(const TensorFile& file, const Experiment& experiment) {
    const Architecture architecture(experiment);
    const std::vector<TensorSlot> slots = architecture.tensors();
    for (const auto& [name, tensor] : file.tensors)
        for (const std::string_view net : {"input.", "start.", "field.", "depth.", "output."})
            if (name.starts_with(net) && std::ranges::count(slots, name, &TensorSlot::name) == 0)
                throw InputError("Tensor {:.60} has no place in the model that the settings describe.", name);

    std::vector<float> parameters(architecture.parameterCount);
    for (const TensorSlot& slot : slots) {
        const Tensor& tensor = file.tensor(slot.name);
        if (tensor.shape != slot.shape)
            throw InputError("Tensor {} has the shape [{}], but the settings need [{}].", slot.name,
                             fmt::join(tensor.shape, ", "), fmt::join(slot.shape, ", "));
        const std::vector<float> values = tensor.values<float>(slot.name);
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            throw InputError("Tensor {} holds values that are not finite.", slot.name);
        for (int set = 0; set < slot.sets; ++set)
            std::copy_n(&values[set * slot.size], slot.size, &parameters[slot.offset + set * slot.stride]);
    }
    return parameters;
}

TensorFile fileOf(const Model& model) {
    Experiment resolved = model.experiment;
    resolved.model.order.dims = resolved.model.higherOrderSize();
    TensorFile file = tensorsOf(model.experiment, model.weights);
    file.metadata = {{"format", "odescope"},
                     {"format_version", fmt::to_string(formatVersion)},
                     {"experiment", toJson(resolved, true).dump(-1, ' ', false, Json::error_handler_t::replace)},
                     {"encoding", toJson(model.encoding).dump()}};
    return file;
}

} // namespace

Model parseModel(std::string_view bytes) {
    const TensorFile file = TensorFile::parse(bytes);
    file.requireFormat("odescope", formatVersion);
    Model model{parseExperiment(file.text("experiment")), {}, {}};
    model.weights = parametersIn(file, model.experiment);
    model.encoding = file.metadata.contains("encoding")
                         ? encodingFrom(parseJson(file.text("encoding")), model.experiment)
                         : plainEncoding(model.experiment);
    model.experiment.data.standardize = !model.encoding.inputs.mean.empty();
    // "All" stays all when the user goes on to change the augmentation.
    if (ModelSettings& settings = model.experiment.model; settings.order.dims == settings.positionSize())
        settings.order.dims = 0;
    return model;
}

std::string serializeModel(const Model& model) {
    return fileOf(model).serialize();
}

Model readModel(const Path& path) {
    Model model = reading(path.string(), [&] { return parseModel(readBytes(path, limits::fileBytes)); });
    model.experiment = loadedFrom(path, model.experiment);
    return model;
}

TensorFile modelFile(const Path& path, const Model& model, std::optional<TrainingMark> mark) {
    TensorFile file = fileOf({storedAt(path, model.experiment), model.encoding, model.weights});
    if (mark)
        file.metadata["trained"] = Json{{"step", mark->step}, {"loss", mark->loss}}.dump();
    return file;
}

std::optional<TrainingMark> markIn(const TensorFile& file) {
    if (!file.metadata.contains("trained"))
        return std::nullopt;
    const Json json = parseJson(file.text("trained"));
    return TrainingMark{static_cast<int>(wholeNumber(json.at("step"), 0, limits::trainedSteps)),
                        json.at("loss").is_null() ? std::nan("") : json["loss"].get<double>()};
}

void writeModel(const Path& path, const Model& model, std::optional<TrainingMark> mark) {
    writeAtomically(path, modelFile(path, model, mark).serialize());
}

void writeGradient(const Path& path, const Model& model, std::span<const float> gradient) {
    writeAtomically(path, tensorsOf(model.experiment, gradient).serialize());
}

std::vector<float> readGradient(const Path& path, const Model& model) {
    return reading(path.string(), [&] {
        return parametersIn(TensorFile::parse(readBytes(path, limits::fileBytes)), model.experiment);
    });
}

} // namespace odescope
