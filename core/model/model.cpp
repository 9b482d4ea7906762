#include "core/model/model.h"

#include "core/base/errors.h"
#include "core/base/random.h"
#include "core/model/architecture.h"

namespace odescope {
namespace {

Task inferredTask(const Dataset& dataset, const DataSettings& settings) {
    if (dataset.hasClasses())
        return Task::Classification;
    if (dataset.hasTargets())
        return Task::Regression;
    return settings.generator == Generator::Cloud || !settings.curve.empty() ? Task::Tracking : Task::Density;
}

int outputsFor(const Dataset& dataset, const Experiment& experiment) {
    const int classes = count(dataset.names.classes);
    switch (experiment.task) {
    case Task::Classification:
        if (classes == 0)
            throw InputError("Classification needs data with class labels.");
        return classes;
    case Task::Regression:
        if (!dataset.hasTargets())
            throw InputError("Regression needs data with a numeric target.");
        return count(dataset.names.targets);
    case Task::Tracking:
        return experiment.data.curve.empty() ? 2 : count(experiment.data.curve.front());
    default:
        return std::max(classes, 1);
    }
}

void settle(std::string_view key, int& size, int fromData) {
    if (size != 0 && size != fromData)
        throw InputError("{} is {}, but the data has {}.", key, size, fromData);
    size = fromData;
}

} // namespace

Experiment fittedTo(const Dataset& dataset, Experiment experiment) {
    if (experiment.task == Task::Auto)
        experiment.task = inferredTask(dataset, experiment.data);
    // The curve lies in the plane of the inputs, so scaling them would move them off it.
    if (experiment.task == Task::Tracking)
        experiment.data.standardize = false;
    settle("model.inputs", experiment.model.inputs, count(dataset.names.inputs));
    settle("model.outputs", experiment.model.outputs, outputsFor(dataset, experiment));
    return experiment;
}

Model createModel(const Experiment& experiment, const Dataset& dataset) {
    Model model{fittedTo(dataset, experiment), {dataset.names, {}, {}}, {}};
    model.weights = initialWeights(model.experiment);
    if (model.experiment.task == Task::Tracking)
        model.encoding.names.targets = model.encoding.names.classes = {};
    if (model.experiment.data.standardizes()) {
        const Split split = splitRows(dataset, experiment.data.testFraction, experiment.seed);
        model.encoding.inputs = Scaling::fit(dataset.inputs, split.train);
        if (model.experiment.task == Task::Regression)
            model.encoding.targets = Scaling::fit(dataset.targets, split.train);
    }
    return model;
}

std::vector<float> initialWeights(const Experiment& experiment) {
    const Architecture architecture(experiment);
    std::vector<float> weights(architecture.parameterCount);
    int stream = 0;
    for (const Part* part : architecture.parts()) {
        Random random(experiment.seed, Stream::Weights, stream++);
        const int sets = experiment.model.variance.kind == VarianceKind::Galerkin ? 1 : part->sets;
        for (int set = 0; set < sets; ++set)
            for (const Net::Layer& layer : part->net.layers()) {
                const bool givesDepth = part == &architecture.depth && &layer == &part->net.layers().back();
                // A flow cannot mirror a line. Behind a readout of the wrong sign it would only collapse it, and learn
                // no more.
                const bool readsLine =
                    part == &architecture.output && architecture.stateSize == 1 && part->net.layers().size() == 1;
                const double bound = (readsLine ? 0 : givesDepth ? 0.3 : 1) / std::sqrt(layer.inputs);
                float* const values = &weights[part->offset + set * part->net.parameterCount()];
                for (int i = layer.weights; i < layer.bias + layer.outputs; ++i)
                    values[i] = static_cast<float>(random.uniform(-bound, bound));
            }
    }
    return weights;
}

} // namespace odescope
