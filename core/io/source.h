#pragma once

#include "core/io/table_import.h"
#include "core/model/model.h"

namespace odescope {

/// Where a run starts: a preset, an experiment file, a table, images, or a model with its weights.
struct Source {
    Experiment experiment;
    std::optional<Model> model;
    /// A bare table whose weight decay nobody has chosen.
    bool choosesDecay = false;
};

/// `assignments` are the KEY=VALUE of `--set`. A model keeps its structure, so they may not change that.
Source openSource(const std::string& name, const Names& assignments = {});

/// The same for a model that is already in memory.
Model withAssignments(Model model, const Names& assignments);

/// How images are trained if nothing else is said. It names no data.
Experiment usualImageExperiment();

/// A table with many columns and few rows leaves the field free to learn its noise, unless it is held back.
double weightDecayFor(const Dataset& table);

/// The generated or imported data; for a model, under its own columns and classes.
Import loadData(const Source& source, const Progress& progress = {});

/// The data that `data.generator` names.
Dataset builtInData(const DataSettings& settings, std::int64_t seed, const Progress& progress = {});

/// A table or images to score a model on, with the file's name in any error. Of a set with a test split, only that.
Import readDataFor(const Path& path, const Model& model, Answers answers);

/// The source's model, or a new one for the data.
Model startingModel(const Source& source, const Dataset& dataset);

} // namespace odescope
