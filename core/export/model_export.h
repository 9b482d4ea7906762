#pragma once

#include "core/io/stores/model_file.h"

namespace odescope {

/// Writes .safetensors, .onnx or .py, as the extension says. A .py module gets a .safetensors file beside it. One of
/// that name is reused if it has the same weights; otherwise a free name is taken, so no other model is replaced.
/// `mark` is stored only in a .safetensors file.
///
/// Throws InputError for any other extension or a model that the format cannot hold, and JobError if a file cannot be
/// written.
void exportModel(const Path& path, const Model& model, std::optional<TrainingMark> mark = {});

/// An ONNX file (opset 17) with a graph from `x` to `y` in the user's units, and the scaling and the solver inside. `x`
/// is float [batch, inputs], or [batch, channels, height, width] with pixels from 0 to 1. `y` is float [batch,
/// outputs], and holds logits for a classifier. Rows on which an adaptive solve fails are NaN. A density maps noise
/// to data, and a dynamics a start and times to a path. Throws InputError for a dynamics with forcings.
std::string onnxBytes(const Model& model);

/// The text of a Python module that loads `weightsFile` from its own folder. The caller writes that file, with
/// writeModel(). Adaptive solves are left to torchdiffeq, with its dopri5 in place of tsit5. Throws InputError for a
/// task that the module does not cover.
std::string pytorchSource(const Model& model, const std::string& weightsFile);

} // namespace odescope
