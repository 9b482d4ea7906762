#pragma once

#include "core/model/model.h"

namespace odescope {

/// Where a run starts: a preset, an experiment file, a table, images, or a model with its weights. openSource() makes
/// one, loadData() gets its rows, and startingModel() gives the model to train.
struct Source {
    Experiment experiment;
    std::optional<Model> model; ///< if there is one, it has the same experiment
    /// Whether startingModel() sets the weight decay by weightDecayFor(). It is for a bare table, unless the user chose
    /// one.
    bool choosesDecay = false;
};

/// A copy of the source's model, or else createModel() for the data, which throws InputError if the settings do not fit
/// it. A model that the source already has is not checked against the data.
Model startingModel(const Source& source, const Dataset& dataset);

/// A weight decay from 0 to 0.03 that grows with the ratio of columns to rows; two inputs or fewer get 0. A table with
/// many columns and few rows leaves the field free to learn its noise, unless it is held back.
double weightDecayFor(const Dataset& table);

/// The same weights under other settings. Throws InputError, naming a setting, if they were not made for these. That is
/// so if a setting with Effect::NewModel differs, or the columns do. Start `changed` from a copy of `model.experiment`,
/// which has the task and the sizes filled in.
Model withExperiment(Model model, const Experiment& changed);

} // namespace odescope
