#pragma once

#include "core/io/common/files.h"
#include "core/run/training_job.h"

/// The files that training leaves in a folder, and what they tell of a model's past.
namespace odescope {

inline constexpr std::string_view modelFileName = "model.safetensors";
inline constexpr std::string_view metricsFileName = "metrics.csv";
inline constexpr std::string_view checkpointFileName = "checkpoint.safetensors";
/// The start of the names under which an earlier result is kept.
inline constexpr std::string_view earlierPrefix = "earlier-";

/// Writes the model and its curves. Makes the folder if it is not there. Throws JobError.
void writeResult(const Path& folder, const TrainingResult& result);

/// A model file that also holds the optimizer's state and the curves. Makes its folder if it is not there. Very long
/// curves are thinned. It replaces the file at once or not at all. Throws JobError.
void writeCheckpoint(const Path& path, const Model& model, const TrainingPast& past);
/// The past that the checkpoint at `path` holds; none if there is no such file, or it is a plain model. `model` gives
/// only the number of weights: read the checkpoint's own with readModel(). Throws InputError if the file is damaged or
/// has another number of weights.
std::optional<TrainingPast> readCheckpoint(const Path& path, const Model& model);

/// Where the curves of the model in this file would be: metrics.csv beside it, or for an earlier result its own name
/// with .csv.
Path curvesFileOf(const Path& path);
/// All that is known of how the model in this file was trained: a checkpoint's past, or else its step and the curves
/// beside it, if they are its own. Throws InputError. Only a checkpoint has the optimizer's moments, so training from
/// any other file does not go on with the same bits.
TrainingPast readPast(const Path& path, const Model& model, const Progress& progress = {});

} // namespace odescope
