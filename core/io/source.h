#pragma once

#include "core/io/tables/table_import.h"
#include "core/train/start.h"

namespace odescope {

/// `assignments` are the KEY=VALUE of `--set`. A model keeps its structure, so they may not change that.
Source openSource(const std::string& name, const Names& assignments = {});

/// The same for a model that is already in memory.
Model withAssignments(Model model, const Names& assignments);

/// The generated or imported data; for a model, under its own columns and classes.
Import loadData(const Source& source, const Progress& progress = {});

/// The data that `data.generator` names.
Dataset builtInData(const DataSettings& settings, std::int64_t seed, const Progress& progress = {});

/// A table or images to score a model on, with the file's name in any error. Of a set with a test split, only that.
Import readDataFor(const Path& path, const Model& model, Answers answers);

} // namespace odescope
