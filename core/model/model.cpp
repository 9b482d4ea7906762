#include "core/model/model.h"

#include "core/base/errors.h"
#include "core/base/random.h"
#include "core/model/architecture.h"
#include "core/model/split.h"

namespace odescope {
namespace {

void settle(std::string_view key, int& size, int fromData) {
    if (size != 0 && size != fromData)
        throw InputError("{} is {}, but the data has {}.", key, size, fromData);
    size = fromData;
}

double boundOf(const Architecture& architecture, const Part& part, const Net::Layer& layer) {
    const bool givesDepth = &part == &architecture.depth && &layer == &part.net->layers().back();
    // A flow cannot mirror a line. Behind a readout of the wrong sign it would only collapse it, and learn no more.
    const bool readsLine =
        &part == &architecture.output && architecture.stateSize == 1 && part.net->layers().size() == 1;
    // Behind its norm a convolutional field is as large as the image, and would scramble it before learning anything.
    const bool movesImage = &part == &architecture.field && layer.kind == Net::LayerKind::Conv1;
    const int fanIn = (layer.bias - layer.weights) / layer.outputs;
    return (readsLine || movesImage ? 0 : givesDepth ? 0.3 : 1) / std::sqrt(std::max(fanIn, 1));
}

/// A missing word is the category of that name, where training has met it.
void fillWithMissingWords(std::vector<double>& fill, const Names& names) {
    for (const std::string& name : names) {
        if (!name.ends_with(fmt::format("={}", missingWord)))
            continue;
        const std::string column = name.substr(0, name.size() - missingWord.size());
        for (size_t c = 0; c < fill.size(); ++c)
            fill[c] = names[c] == name ? 1 : names[c].starts_with(column) ? 0 : fill[c];
    }
}

void scaleSeries(Model& model, const Dataset& dataset, const Split& split) {
    const DataSettings& data = model.experiment.data;
    Encoding& encoding = model.encoding;
    if (data.standardizes()) {
        encoding.inputs = Scaling::fit(dataset.inputs, split.train);
        encoding.forcings = Scaling::fit(dataset.timeline.forcings, split.train);
    }
    // Time is scaled in any case, since training depends on the field being of unit size.

    if (split.train.empty()) {

        encoding.time = {{0}, {paceOfAHand}};
        return;
    }
    const SeriesSplit series = seriesSplitOf(encoding.encode(dataset), split);
    encoding.time = {{std::ranges::min(dataset.timeline.times)},
                     {tempoOf(*series.samples.record, series.trained()).pace}};
}

Scaling inputScaling(const Experiment& experiment, const Dataset& dataset, std::span<const int> rows) {
    const DataSettings& data = experiment.data;
    if (dataset.images)
        return data.standardizes() ? Scaling::fit(*dataset.images, rows) : Scaling();
    // Clamping is no change of variables, so it would make a density wrong.
    const bool tames = !data.file.empty() && data.wild == WildRule::Tame && taskOf(experiment).predictsAnswers();
    Scaling scaling = Scaling::fit(dataset.inputs, rows, tames);
    scaling.fill = scaling.mean;
    fillWithMissingWords(scaling.fill, dataset.names.inputs);
    if (!data.standardizes())
        scaling.mean = scaling.scale = {};
    return scaling;
}

} // namespace

Experiment fittedTo(const Dataset& dataset, Experiment experiment) {
    ModelSettings& model = experiment.model;
    if (model.takesImages() != (dataset.images != nullptr))
        throw dataset.images ? InputError("model.field.kind must be conv, since the data is images.")
                             : InputError("model.field.kind must be mlp, since the data is not images.");
    if (const ImageShape wanted = model.imageShape(); dataset.images) {
        const ImageShape shape = dataset.images->shape;
        if (wanted.pixels() > 0 && wanted != shape)
            throw InputError("model.image_size is [{}, {}], but the images are [{}, {}].", wanted.height, wanted.width,
                             shape.height, shape.width);
        model.imageSize = {shape.height, shape.width};
    }
    experiment.task = taskFor(dataset, experiment);
    if (dataset.isSeries() != taskOf(experiment).runsInTime)
        throw dataset.isSeries()
            ? InputError("The data is series in time, so the task must be dynamics.")
            : InputError("Dynamics needs series in time: a table with a column of times, equations or drawn motions.");
    settle("model.forcings", model.forcings, count(dataset.names.forcings));
    // The curve lies in the plane of the inputs, so scaling them would move them off it.
    if (taskOf(experiment).followsCurve)
        experiment.data.standardize = false;
    settle("model.inputs", model.inputs, count(dataset.names.inputs));
    settle("model.outputs", model.outputs, taskOf(experiment).outputsFor(dataset, experiment.data));
    return experiment;
}

Model createModel(const Experiment& experiment, const Dataset& dataset) {
    Model model{fittedTo(dataset, experiment), {dataset.names, {}, {}}, {}};
    model.weights = initialWeights(model.experiment);
    if (taskOf(model.experiment).target == TargetUse::None)
        model.encoding.names.targets = model.encoding.names.classes = {};
    model.encoding.holdout = freshHoldout(model, dataset);
    const ModelSplit split = splitOf(model, dataset);
    const std::vector<int>& rows = split.train;
    if (dataset.isSeries()) {
        scaleSeries(model, dataset, split);
        return model;
    }
    model.encoding.inputs = inputScaling(model.experiment, dataset, rows);
    if (taskOf(model.experiment).hasBase && !dataset.labels.empty() && !dataset.names.classes.empty())
        for (const int size : countClasses(dataset.labels, rows, count(dataset.names.classes)))
            model.encoding.classShares.push_back(1.0 * size / std::max(count(rows), 1));
    if (model.experiment.data.standardizes() && taskOf(model.experiment).predictsNumbers())
        model.encoding.targets = Scaling::fit(dataset.targets, rows);
    return model;
}

Dataset emptyDataFor(const Model& model) {
    Dataset dataset{model.encoding.names};
    if (const ModelSettings& settings = model.experiment.model; settings.takesImages())
        dataset.images =
            std::make_shared<Images>(Images{settings.imageShape(), {0, settings.inputs * settings.pixels()}});
    return dataset;
}

std::vector<float> initialWeights(const Experiment& experiment) {
    const Architecture architecture(experiment);
    std::vector<float> weights(architecture.parameterCount);
    int stream = 0;
    for (const Part* part : architecture.parts()) {
        Random random(experiment.seed, Stream::Weights, stream++);
        const int sets = experiment.model.variance.kind == VarianceKind::Galerkin ? 1 : part->sets;
        for (int set = 0; part->exists() && set < sets; ++set)
            for (const Net::Layer& layer : part->net->layers()) {
                float* const values = &weights[part->offset + set * part->net->parameterCount()];
                if (layer.kind == Net::LayerKind::Norm)
                    std::fill(values + layer.weights, values + layer.bias, 1.0F);
                else
                    std::generate(values + layer.weights, values + layer.end,
                                  [&, bound = boundOf(architecture, *part, layer)] {
                                      return static_cast<float>(random.uniform(-bound, bound));
                                  });
            }
    }
    return weights;
}

} // namespace odescope
