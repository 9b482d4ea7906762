#pragma once

#include "core/io/common/files.h"
#include "core/schema/setting.h"

namespace odescope {

/// `base` with the keys that the JSON text sets. Keys may be nested or dotted, and comments are allowed. Throws
/// InputError for bad JSON, an unknown key or a value that is not allowed. It does not judge how the settings go
/// together; see requireMeaningful().
Experiment parseExperiment(std::string_view text, Experiment base = {});

/// JSON text with the defaults resolved, as by toJson().
std::string experimentText(const Experiment& experiment);

/// Applies one KEY=VALUE of `--set`. The value is JSON, or plain text where text is meant. A list of widths needs no
/// brackets, as in `model.field.hidden=64,64`. Throws InputError as parseExperiment() does, and if there is no `=`.
/// It returns the keys that it has set.
SettingKeys applyAssignment(Experiment& experiment, std::string_view assignment);

/// Reads a JSON experiment. In memory `data.file` is a path that can be opened; in a file it is relative to that file's
/// folder. Reading and writing convert between the two. Throws InputError, naming the file.
/// `named` gets the keys that the file sets.
Experiment readExperiment(const Path& path, SettingKeys* named = nullptr);
/// Replaces the file at once or not at all. Throws JobError if it cannot be written.
void writeExperiment(const Path& path, const Experiment& experiment);
/// Makes `data.file`, as the file at `path` states it, a path that can be opened.
Experiment loadedFrom(const Path& path, Experiment experiment);
/// The reverse: makes `data.file` relative to the folder of `path`.
Experiment storedAt(const Path& path, Experiment experiment);

/// The names of the built-in experiments, sorted.
Names presetNames();
std::optional<Experiment> findPreset(std::string_view name, SettingKeys* named = nullptr);

/// How images are trained if nothing else is said: as by one of the presets, but naming no data.
Experiment usualImageExperiment();

} // namespace odescope
