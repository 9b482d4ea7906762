#include "core/io/source.h"

#include "core/base/errors.h"
#include "core/config/setting.h"
#include "core/data/generators.h"
#include "core/io/experiment_file.h"
#include "core/io/image_set.h"
#include "core/io/model_file.h"
#include "core/io/table_match.h"
#include "core/model/architecture.h"

#include <cmath>

namespace odescope {
namespace {

template <class Use>
auto withTable(const Path& path, const Progress& progress, const Use& use) {
    const Table table = Table::read(path, progress.part(0, 0.6));
    try {
        return use(table, progress.part(0.6, 1));
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.what());
    }
}

Source openUnchanged(const std::string& name) {
    const std::string extension = extensionOf(name);
    std::error_code ignored;
    if (extension.empty() && !std::filesystem::is_regular_file(name, ignored) && name.find('/') == name.npos) {
        if (const auto preset = findPreset(name))
            return {*preset, {}};
        const Names presets = presetNames();
        if (!isImageSet(name))
            throw InputError("There is no preset or file \"{}\". Did you mean \"{}\"?", name,
                             nearest(name, std::vector<std::string_view>(presets.begin(), presets.end())));
    }
    if (isImageSet(name)) {
        Experiment experiment = usualImageExperiment();
        experiment.data.file = name;
        return {experiment, {}};
    }
    if (extension == ".odescope")
        throw InputError("{} is a workspace. `odescope export` takes its model out as a .safetensors file.", name);
    if (extension == ".json")
        return {readExperiment(name), {}};
    if (extension == ".safetensors") {
        const Model model = readModel(name);
        return {model.experiment, model};
    }
    return {{.data = {.file = name}}, {}, true};
}

Import matched(const Path& path, const Model& model, Answers answers, const Progress& progress) {
    const bool takesImages = model.experiment.model.takesImages();
    if (takesImages != isImageSet(path))
        throw InputError("{} is not {}, which this model takes.", path.string(),
                         takesImages ? "a PNG, JPEG, IDX or CIFAR-10 file or a folder of them" : "a table");
    if (takesImages)
        return matchImages(path, model, answers, progress);
    return withTable(path, progress,
                     [&](const Table& table, const Progress& rest) { return matchTable(table, model, answers, rest); });
}

void requireSameStructure(const Model& model, const Experiment& changed) {
    const auto shapes = [](const Experiment& experiment) {
        std::vector<std::pair<std::string, std::vector<std::int64_t>>> all;
        for (const TensorSlot& slot : Architecture(experiment).tensors())
            all.emplace_back(slot.name, slot.shape);
        return all;
    };
    const Experiment& stored = model.experiment;
    if (changed.task == stored.task && changed.data.standardizes() == stored.data.standardizes() &&
        changed.model.inputs == stored.model.inputs && changed.model.outputs == stored.model.outputs &&
        changed.model.imageShape() == stored.model.imageShape() && shapes(changed) == shapes(stored))
        return;
    for (const Setting& setting : schema())
        if (setting.effect == Effect::NewRun && setting.key != "seed" && setting.get(changed) != setting.get(stored))
            throw InputError("{} cannot be changed: the model's weights were made for its own value.", setting.key);
}

} // namespace

Experiment usualImageExperiment() {
    Experiment experiment = *findPreset("fashion-input-layer");
    experiment.description.clear();
    experiment.data = {};
    return experiment;
}

double weightDecayFor(const Dataset& table) {
    const double decay = 0.5 * (table.inputs.columns() - 2) / std::max(table.size(), 1);
    return std::round(1e4 * std::clamp(decay, 0.0, 0.03)) / 1e4;
}

Model withAssignments(Model model, const Names& assignments) {
    Experiment changed = model.experiment;
    for (const std::string& assignment : assignments)
        applyAssignment(changed, assignment);
    requireSameStructure(model, changed);
    const DataSettings& stored = model.experiment.data;
    if ((changed.data.inputs != stored.inputs && changed.data.inputs != model.encoding.names.inputs) ||
        (changed.data.target != stored.target && changed.data.target != model.encoding.names.targets))
        throw InputError(
            "data.inputs and data.target cannot be changed: a model reads the columns that it was trained on.");
    model.experiment = changed;
    return model;
}

Source openSource(const std::string& name, const Names& assignments) {
    Source source = openUnchanged(name);
    if (source.model) {
        const Model model = withAssignments(*source.model, assignments);
        return {model.experiment, model};
    }
    for (const std::string& assignment : assignments) {
        applyAssignment(source.experiment, assignment);
        source.choosesDecay &= assignment.find("weight_decay") == std::string::npos;
    }

    return source;
}

Dataset builtInData(const DataSettings& settings, std::int64_t seed, const Progress& progress) {
    return settings.generator == Generator::FashionMnist ? readFashionMnist(settings.samplesOrDefault(), progress)
                                                         : generate(settings, seed);
}

Import readDataFor(const Path& path, const Model& model, Answers answers) {
    Import data = matched(path, model, answers, {});
    if (const int held = data.dataset.testRows; held > 0) {
        data.dataset = data.dataset.pick(splitRows(data.dataset, 0, 0).test);
        if (!data.files.empty())
            data.files.erase(data.files.begin(), data.files.end() - held);
        data.notes.push_back(fmt::format("Only the {} images of the set's test split are used.", held));
    }
    return data;
}

Import loadData(const Source& source, const Progress& progress) {
    const DataSettings& data = source.experiment.data;
    if (data.file.empty()) {
        Dataset dataset = builtInData(data, source.experiment.seed, progress);
        if (source.model)
            fittedTo(dataset, source.experiment);
        return {std::move(dataset), {}};
    }
    if (std::error_code ignored; source.model && !std::filesystem::exists(data.file, ignored))
        throw InputError(
            "The model's data is not at {}. On the command line, --set data.file=PATH names its new place.", data.file);
    if (source.model)
        return matched(data.file, *source.model, Answers::Needed, progress);
    if (isImageSet(data.file))
        return importImages(data.file, source.experiment.model, progress);
    return withTable(data.file, progress, [&](const Table& table, const Progress& rest) {
        return importTable(table, source.experiment, rest);
    });
}

Model startingModel(const Source& source, const Dataset& dataset) {
    Model model = source.model ? *source.model : createModel(source.experiment, dataset);
    if (source.choosesDecay)
        model.experiment.training.weightDecay = weightDecayFor(dataset);
    return model;
}

} // namespace odescope
