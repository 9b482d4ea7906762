#pragma once

#include "core/model/model.h"
#include "core/schema/setting.h"

namespace odescope {

/// Where a run starts: a preset, an experiment file, a table, images, or a model with its weights. openSource() makes
/// one, loadData() gets its rows, and startingModel() gives the model to train.
struct Source {
    Experiment experiment;
    std::optional<Model> model; ///< if there is one, it has the same experiment
    /// Only a table was named, so that all settings are chosen for it.
    bool isBareTable = false;
    /// The keys that the user has given a value. withUsualSettings() leaves these alone.
    SettingKeys named = {};
};

/// A copy of the source's model, or else createModel() under withUsualSettings(), and throws as they do. A model that
/// the source already has is not checked against the data.
Model startingModel(const Source& source, const Dataset& dataset, const Progress& progress = {});

/// The same weights under other settings. Throws InputError, naming a setting, if they were not made for these. That is
/// so if a setting with Effect::NewModel differs, or the columns do. Start `changed` from a copy of `model.experiment`,
/// which has the task and the sizes filled in.
Model withExperiment(Model model, const Experiment& changed);

} // namespace odescope
