#pragma once

#include "core/io/table_import.h"

namespace odescope {

/// Where a run starts: a preset, an experiment file, a table, or a model with its weights.
struct Source {
    Experiment experiment;
    std::optional<Model> model;
};

/// `assignments` are the KEY=VALUE of `--set`. A model keeps its structure, so they may not change that.
Source openSource(const std::string& name, const Names& assignments = {});

/// The settings for a table about which nothing else is known.
Experiment experimentForTable(const Path& path);

/// The generated or imported data; for a model, under its own columns and classes.
Import loadData(const Source& source);

/// Reads and matches the table, with the file's name in any error.
Dataset readTableFor(const Path& path, const Model& model, Answers answers);

/// The source's model, or a new one for the data.
Model startingModel(const Source& source, const Dataset& dataset);

} // namespace odescope
