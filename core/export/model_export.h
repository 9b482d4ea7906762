#pragma once

#include "core/io/stores/model_file.h"

namespace odescope {

/// Writes .safetensors, .onnx, or .py with its weights beside it. Throws InputError for any other extension.
void exportModel(const Path& path, const Model& model, std::optional<TrainingMark> mark = {});

/// A graph from `x` to `y` in the user's units, with the solver inside. Throws InputError for a density.
std::string onnxBytes(const Model& model);

/// A module that loads `weightsFile` from its own folder.
std::string pytorchSource(const Model& model, const std::string& weightsFile);

} // namespace odescope
