#include "ui/document/opening.h"

#include "core/base/errors.h"
#include "core/io/stores/training_files.h"
#include "core/tasks/task.h"
#include "core/train/recipes.h"

namespace odescope {
namespace {

Opened openModel(const Path& path, const Source& source, const Setup& present, const Progress& progress) {
    const Model& model = *source.model;
    const DataSettings& data = model.experiment.data;
    auto dataset = std::make_shared<const Dataset>(emptyDataFor(model));
    Messages lacks;
    try {
        if (data.generator != Generator::None || !data.file.empty())
            dataset = std::make_shared<const Dataset>(loadData(source, progress.part(0, 0.9)).dataset);
        else if (present.dataset->names == dataset->names &&
                 present.experiment.model.imageSize == model.experiment.model.imageSize)
            dataset = present.dataset;
    } catch (const InputError& error) {
        lacks.push_back(Message("The model is open, but without its data.").then(error.message()));
    }
    TrainingPast past;
    try {
        past = readPast(path, model, progress.part(0.9, 1));
    } catch (const InputError& error) {
        lacks.push_back(Message("The model is open, but without its curves.").then(error.message()));
    }
    const MetricsRow last = past.metrics.empty() ? MetricsRow() : past.metrics.back();
    return {
        History::startingAt(
            {model, past.optimizer, dataset, std::isfinite(last.seconds) ? last.seconds : 0, last.batch}, past.metrics),
        true,
        {},
        Message::joined(lacks)};
}

Opened untrained(const Source& source, const std::shared_ptr<const Dataset>& dataset, const Progress& progress) {
    const Model model = startingModel(source, *dataset, progress);
    return {History::startingAt({model, {}, dataset}), false, taskOf(model.experiment).cautionAbout(*dataset)};
}

} // namespace

Opened openRun(const Path& path, const Source& source, const Setup& present, const Progress& progress) {
    if (source.model)
        return openModel(path, source, present, progress);
    Import data = loadData(source, progress);
    // The first note only says what the pictures show.
    const bool worthNoting = data.dataset.images && data.notes.size() > 1;
    Opened opened = untrained(source, std::make_shared<const Dataset>(std::move(data.dataset)), progress);
    if (worthNoting)
        opened.note = Message::joined(data.notes).then(opened.note);
    return opened;
}

Opened openRun(Source source, Dataset table, const Experiment& present, const Progress& progress) {
    const auto dataset = std::make_shared<const Dataset>(std::move(table));
    // The strategy of an earlier file was chosen for that file.
    const bool chosen = !dataset->isSeries() && !taskOf(present).runsInTime && present.data.file.empty() &&
                        !present.model.takesImages();
    for (const std::string_view key : strategyKeys)
        if (const Setting& setting = settingFor(key); chosen && setting.get(present) != setting.get({})) {
            setting.store(source.experiment, setting.get(present));
            source.experiment.model.augmentation.dims = present.model.augmentation.dims;
            source.named.insert(key);
        }
    source.experiment = fitted(source.experiment, dataset).experiment;
    return untrained(source, dataset, progress);
}

Opened openMotionSheet(const Experiment& present) {
    const Dataset sheet{{.inputs = {"x", "y"}, .time = "t", .series = "series"}};
    return untrained({{.data = {.testFraction = 0}, .seed = present.seed}}, std::make_shared<const Dataset>(sheet), {});
}

} // namespace odescope
