#pragma once

#include "core/io/common/files.h"
#include "core/model/model.h"

namespace odescope {

struct TensorFile;

/// The step at which training left a model, and the loss of that step's batch. It tells a model's own curves from
/// others that lie beside it.
struct TrainingMark {
    int step = 0;
    double loss = 0;
};

/// Reads a .safetensors model or checkpoint, with `data.file` as a path that can be opened. Throws InputError, naming
/// the file and the cause, if it is damaged, of a newer format, or has tensors that do not fit its settings or are not
/// finite.
Model readModel(const Path& path);
/// Writes the tensors of Architecture::tensors() as F32, with the experiment and the encoding as metadata. It replaces
/// the file at once or not at all. Throws JobError if it cannot be written.
void writeModel(const Path& path, const Model& model, std::optional<TrainingMark> mark = {});
/// What writeModel() stores, for a file that holds more. Nothing is written; `path` is where it will lie.
TensorFile modelFile(const Path& path, const Model& model, std::optional<TrainingMark> mark);
/// None if the file was written without a mark.
std::optional<TrainingMark> markIn(const TensorFile& file);

/// These two read and write the bytes of a model file in memory. There is no folder, so `data.file` stays as it is.
/// Damaged bytes throw InputError, or nlohmann::json::exception where the JSON in them has another shape.
Model parseModel(std::string_view bytes);
std::string serializeModel(const Model& model);

/// A gradient has the tensors of its model, under the same names. In memory it is laid out as Model::weights, and must
/// have their size. These two fail as writeModel() and readModel() do.
void writeGradient(const Path& path, const Model& model, std::span<const float> gradient);
std::vector<float> readGradient(const Path& path, const Model& model);

} // namespace odescope
