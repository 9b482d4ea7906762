#include "core/export/model_export.h"

#include "core/base/errors.h"

namespace odescope {
namespace {

bool holdsSameWeights(const Path& path, const Model& model) {
    try {
        // Reading a pipe would wait for a writer.
        if (!stampOf(path))
            return false;
        const Model other = readModel(path);
        return other.weights == model.weights && other.experiment.model == model.experiment.model;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

void exportModel(const Path& path, const Model& model, std::optional<TrainingMark> mark) {
    const std::string extension = extensionOf(path);
    if (extension == ".safetensors") {
        writeModel(path, model, mark);
    } else if (extension == ".onnx") {
        writeAtomically(path, onnxBytes(model));
    } else if (extension == ".py") {
        // The user named only the module, so another model that has the weights' name must not be replaced.
        const Path namesake = Path(path).replace_extension(".safetensors");
        const bool hasWeights = holdsSameWeights(namesake, model);
        const Path weights = hasWeights ? namesake : unusedBeside(path, ".safetensors");
        const std::string source = pytorchSource(model, weights.filename().string());
        if (!hasWeights)
            writeModel(weights, model, mark);
        writeAtomically(path, source);
    } else {
        throw InputError("Cannot export to {}: the name must end in .onnx, .py or .safetensors.", path.string());
    }
}

} // namespace odescope
