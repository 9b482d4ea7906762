#include "core/train/start.h"

#include "core/base/errors.h"
#include "core/train/recipes.h"

#include <cmath>

namespace odescope {

Model startingModel(const Source& source, const Dataset& dataset, const Progress& progress) {
    return source.model ? *source.model : createModel(withUsualSettings(source, dataset, progress), dataset);
}

Model withExperiment(Model model, const Experiment& changed) {
    if (const Setting* const setting = firstDifference(model.experiment, changed, Effect::NewModel))
        throw InputError("{} cannot be changed: the model's weights were made for its own value.", setting->key);
    const DataSettings& stored = model.experiment.data;
    if ((changed.data.inputs != stored.inputs && changed.data.inputs != model.encoding.names.inputs) ||
        (changed.data.target != stored.target && changed.data.target != model.encoding.names.targets))
        throw InputError(
            "data.inputs and data.target cannot be changed: a model reads the columns that it was trained on.");
    model.experiment = changed;
    return model;
}

} // namespace odescope
