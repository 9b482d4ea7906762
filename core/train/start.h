#pragma once

#include "core/model/model.h"

namespace odescope {

/// Where a run starts: a preset, an experiment file, a table, images, or a model with its weights.
struct Source {
    Experiment experiment;
    std::optional<Model> model; ///< if there is one, it has the same experiment
    /// A bare table whose weight decay nobody has chosen.
    bool choosesDecay = false;
};

/// The source's model, or a new one for the data. Throws InputError if the settings do not fit the data.
Model startingModel(const Source& source, const Dataset& dataset);

/// A table with many columns and few rows leaves the field free to learn its noise, unless it is held back.
double weightDecayFor(const Dataset& table);

/// The same weights under other settings. Throws InputError, naming a setting, if they were not made for these.
Model withExperiment(Model model, const Experiment& changed);

} // namespace odescope
