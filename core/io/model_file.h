#pragma once

#include "core/io/files.h"
#include "core/model/model.h"

namespace odescope {

/// Throws InputError, naming the file and the cause.
Model readModel(const Path& path);
void writeModel(const Path& path, const Model& model);

/// The same without a folder, so `data.file` stays as it is.
Model parseModel(std::string_view bytes);
std::string serializeModel(const Model& model);

/// A gradient has the tensors of its model, under the same names.
void writeGradient(const Path& path, const Model& model, std::span<const float> gradient);
std::vector<float> readGradient(const Path& path, const Model& model);

} // namespace odescope
