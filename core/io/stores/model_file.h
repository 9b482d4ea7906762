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

/// Throws InputError, naming the file and the cause.
Model readModel(const Path& path);
void writeModel(const Path& path, const Model& model, std::optional<TrainingMark> mark = {});
/// What writeModel() stores, for a file that holds more.
TensorFile modelFile(const Path& path, const Model& model, std::optional<TrainingMark> mark);
std::optional<TrainingMark> markIn(const TensorFile& file);

/// The same without a folder, so `data.file` stays as it is.
Model parseModel(std::string_view bytes);
std::string serializeModel(const Model& model);

/// A gradient has the tensors of its model, under the same names.
void writeGradient(const Path& path, const Model& model, std::span<const float> gradient);
std::vector<float> readGradient(const Path& path, const Model& model);

} // namespace odescope
