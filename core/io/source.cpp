#include "core/io/source.h"

#include "core/base/errors.h"
#include "core/data/generators.h"
#include "core/io/equations/simulation.h"
#include "core/io/images/image_set.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/tables/table_match.h"
#include "core/schema/setting.h"
#include "core/train/recipes.h"

namespace odescope {
namespace {

template <class Use>
auto withTable(const Path& path, const Experiment& experiment, const Progress& progress, const Use& use) {
    const Table table = Table::read(path, progress.part(0, 0.6), experiment.data.reader);
    try {
        return use(table, progress.part(0.6, 1));
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.message());
    }
}

Source openUnchanged(const std::string& name) {
    const std::string extension = extensionOf(name);
    SettingKeys named;
    std::error_code ignored;
    if (extension.empty() && !std::filesystem::is_regular_file(name, ignored) && name.find('/') == name.npos) {
        if (const auto preset = findPreset(name, &named))
            return {*preset, {}, false, named};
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
        return {readExperiment(name, &named), {}, false, named};
    if (extension == ".safetensors") {
        const Model model = readModel(name);
        return {model.experiment, model};
    }
    return {{.data = {.file = name}}, {}, true};
}

Import matched(const Path& path, const Model& model, Purpose purpose, const Progress& progress) {
    const bool takesImages = model.experiment.model.takesImages();
    if (takesImages != isImageSet(path))
        throw takesImages
            ? InputError("{} is not a PNG, JPEG, IDX or CIFAR-10 file or a folder of them, which this model takes.",
                         path.string())
            : InputError("{} is not a table, which this model takes.", path.string());
    if (takesImages)
        return matchImages(path, model, purpose == Purpose::Prediction ? Answers::Ignored : Answers::Needed, progress);
    return withTable(path, model.experiment, progress,
                     [&](const Table& table, const Progress& rest) { return matchTable(table, model, purpose, rest); });
}

} // namespace

Model withAssignments(Model model, const Names& assignments) {
    Experiment changed = model.experiment;
    for (const std::string& assignment : assignments)
        applyAssignment(changed, assignment);
    return withExperiment(std::move(model), changed);
}

Source openSource(const std::string& name, const Names& assignments) {
    Source source = openUnchanged(name);
    if (source.model) {
        const Model model = withAssignments(*source.model, assignments);
        return {model.experiment, model};
    }
    const DensityObjective objective = source.experiment.training.objective;
    SettingKeys assigned;
    for (const std::string& assignment : assignments)
        assigned.merge(applyAssignment(source.experiment, assignment));
    // A preset's size and steps were chosen for its own objective.
    if (source.experiment.training.objective != objective && findPreset(name))
        std::erase_if(source.named, [](std::string_view key) {
            return key.starts_with("training.") || key.starts_with("model.field.") || key == "data.samples";
        });
    source.named.merge(assigned);
    suitGenerator(source.experiment, source.named);
    return source;
}

Dataset builtInData(const DataSettings& settings, std::int64_t seed, const Progress& progress) {
    if (settings.generator == Generator::Equations)
        return simulate(settings, seed, progress);
    return settings.generator == Generator::FashionMnist ? readFashionMnist(settings.samplesOrDefault(), progress)
                                                         : generate(settings, seed);
}

Import readDataFor(const Path& path, const Model& model, Answers answers) {
    Import data = matched(path, model, answers == Answers::Needed ? Purpose::Scoring : Purpose::Prediction, {});
    if (const int held = data.dataset.testRows; held > 0) {
        data.dataset = data.dataset.pick(splitByPlace(data.dataset, 0, 0).test);
        if (!data.files.empty())
            data.files.erase(data.files.begin(), data.files.end() - held);
        data.notes.push_back(Message::counted(held, "Only the %n image of the set's test split is used.",
                                              "Only the %n images of the set's test split are used."));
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
        return matched(data.file, *source.model, Purpose::Training, progress);
    if (isImageSet(data.file))
        return importImages(data.file, source.experiment.model, progress);
    return withTable(data.file, source.experiment, progress, [&](const Table& table, const Progress& rest) {
        return importTable(table, source.experiment, rest);
    });
}

} // namespace odescope
