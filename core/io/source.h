#pragma once

#include "core/io/tables/table_import.h"
#include "core/train/start.h"

namespace odescope {

/// Opens what a run can start from. `name` is a preset, a .json experiment, a .safetensors model, or a file or folder
/// of images; any other file is taken for a table. The data is not read yet: that is loadData().
///
/// `assignments` are the KEY=VALUE of `--set`, such as `training.steps=200`, and are applied in order. A model keeps
/// its structure, so they may not change that. Throws InputError for an unknown preset, a workspace, an experiment or
/// model that cannot be read, and an assignment that is not allowed.
Source openSource(const std::string& name, const Names& assignments = {});

/// Applies such assignments to a model that is already in memory. Throws InputError as applyAssignment() and
/// withExperiment() do.
Model withAssignments(Model model, const Names& assignments);

/// Reads `data.file`, or else makes the data of `data.generator`, in the user's units. If the source has a model, a
/// file is read under that model's columns and classes, and must have its labels or targets. Throws InputError if there
/// is no data, or it cannot be read or does not fit. Throws Cancelled if `progress` asks it to stop.
Import loadData(const Source& source, const Progress& progress = {});

/// The data that `data.generator` names. Throws InputError if it names none, or if Fashion-MNIST is not installed. It
/// also throws as simulate() does.
Dataset builtInData(const DataSettings& settings, std::int64_t seed, const Progress& progress = {});

/// Reads a table or images to score a model on, in the user's units and under the model's columns and classes. Of a set
/// with its own test split it gives only that split. With Answers::Ignored the file needs no labels or targets, except
/// the class of a conditional density. Throws InputError, naming the file, if it cannot be read or does not fit.
Import readDataFor(const Path& path, const Model& model, Answers answers);

} // namespace odescope
