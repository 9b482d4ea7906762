#pragma once

#include "core/config/experiment.h"
#include "core/io/common/files.h"

namespace odescope {

/// `base` with the keys that the JSON text sets.
Experiment parseExperiment(std::string_view text, Experiment base = {});

/// JSON text with every default resolved.
std::string experimentText(const Experiment& experiment);

/// Applies one KEY=VALUE of `--set`. The value is JSON, or plain text where text is meant.
void applyAssignment(Experiment& experiment, std::string_view assignment);

/// In memory `data.file` is a path that can be opened; in a file it is relative to that file's folder.
Experiment readExperiment(const Path& path);
void writeExperiment(const Path& path, const Experiment& experiment);
Experiment loadedFrom(const Path& path, Experiment experiment);
Experiment storedAt(const Path& path, Experiment experiment);

/// The built-in experiments.
Names presetNames();
std::optional<Experiment> findPreset(std::string_view name);

/// How images are trained if nothing else is said: as by one of the presets, but naming no data.
Experiment usualImageExperiment();

} // namespace odescope
