#include "ui/lessons/lesson.h"

#include "core/config/limits.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/workspace_file.h"
#include "core/io/tables/table_columns.h"
#include "core/model/architecture.h"
#include "core/schema/strategies.h"
#include "core/train/recipes.h"
#include "ui/document/view_json.h"

#include <QDir>

namespace odescope {
namespace {

constexpr size_t mostSteps = 200;

Json readJson(const Path& path) {
    return parseJson(readText(path, limits::jsonBytes));
}

QString words(const Json& json, const char* key) {
    return QString::fromStdString(json.value(key, ""));
}

Claim claimFrom(const Json& json, int runs) {
    requireKeys(json, {"text", "measure", "run", "relative_to", "at_least", "at_most"});
    const auto runAt = [&](const char* key) {
        return reading(key, [&] { return static_cast<int>(wholeNumber(json.value(key, Json(1)), 1, runs)) - 1; });
    };
    Claim claim{words(json, "text"), measureNamed(json.at("measure").get<std::string>()), runAt("run")};
    if (json.contains("relative_to"))
        claim.relativeTo = runAt("relative_to");
    claim.atLeast = json.value("at_least", claim.atLeast);
    claim.atMost = json.value("at_most", claim.atMost);

    if (!json.contains("at_least") && !json.contains("at_most"))
        throw InputError("A claim needs at_least or at_most.");
    return claim;
}

/// Steps with the same data share it, and all together stay within the limits of one dataset.
class LessonData {
public:
    explicit LessonData(Progress progress = {}) : progress_(std::move(progress)) {}

    std::shared_ptr<const Dataset> of(const Experiment& experiment) {
        const auto known = std::ranges::find_if(loaded_, [&](const Setup& setup) {
            const Experiment& other = setup.experiment;
            return other.data == experiment.data && other.task == experiment.task &&
                   other.model.imageSize == experiment.model.imageSize &&
                   (other.seed == experiment.seed || setup.dataset->images);
        });
        if (known != loaded_.end())
            return known->dataset;
        if (rows_ + (experiment.data.file.empty() ? experiment.data.samplesOrDefault() : 0) > limits::rows ||
            bytes_ > limits::imageBytes)
            throw InputError("A lesson's data is limited to {} rows and {} MB in all.", limits::rows,
                             limits::imageBytes / 1'000'000);
        const auto dataset = std::make_shared<const Dataset>(loadData({experiment}, progress_).dataset);
        rows_ += dataset->size();
        bytes_ += std::ssize(dataset->images ? std::as_bytes(dataset->images->bytes.values())
                                             : std::as_bytes(dataset->inputs.values()));
        return loaded_.emplace_back(Setup{experiment, dataset}).dataset;
    }

private:
    Progress progress_;
    std::vector<Setup> loaded_;
    std::int64_t rows_ = 0;
    std::int64_t bytes_ = 0;
};

std::vector<Setup> setupsFrom(const Json& json, const Path& path, LessonData& data) {
    Source base = json.contains("preset") ? openSource(json["preset"]) : Source();
    base.isBareTable = false;
    base.named.merge(applyJson(json.value("set", Json::object()), base.experiment));
    const Json variants = json.value("runs", Json::array({Json::object()}));
    if (!variants.is_array() || variants.empty() || variants.size() > Workspace::mostActive)
        throw InputError("\"runs\" must list the settings of 1 to {} runs.", Workspace::mostActive);

    std::vector<Setup> setups;
    for (const Json& changes : variants) {
        Source source = base;
        Experiment& experiment = source.experiment;
        if (changes.is_string()) {
            experiment = withStrategy(experiment, changes.get<std::string>());
            source.named.insert(strategyKeys.begin(), strategyKeys.end());
        } else {
            source.named.merge(applyJson(changes, experiment));
        }
        experiment = loadedFrom(path, experiment);
        suitGenerator(experiment, source.named);
        const auto dataset = !setups.empty() ? setups[0].dataset
                             : json.contains("table")
                                 ? std::make_shared<const Dataset>(
                                       importTable(Table(json["table"].get<std::string>()), experiment).dataset)
                                 : data.of(experiment);
        setups.push_back({withUsualSettings(source, *dataset), dataset});
        const Architecture meaningful(setups.back().experiment);
    }
    return setups;
}

LessonStep stepFrom(const Json& json, const Path& path, LessonData& data) {
    requireKeys(json,
                {"title", "text", "try", "preset", "set", "table", "runs", "views", "depth", "probe", "play", "claim"});
    LessonStep step{words(json, "title"),
                    words(json, "text"),
                    words(json, "try"),
                    {setupsFrom(json, path, data), arrangementFrom(json.at("views")), json.value("depth", 1.0)}};
    if (json.contains("probe"))
        step.scene.probe = Probe{json["probe"].get<std::vector<double>>()};
    step.scene.plays = json.value("play", true);
    if (json.contains("claim"))
        step.claim = claimFrom(json["claim"], count(step.scene.runs));
    return step;
}

} // namespace

std::vector<LessonTitle> builtInLessons() {
    std::vector<LessonTitle> titles;
    for (const QFileInfo& file : QDir(QStringLiteral(":/lessons")).entryInfoList({}, QDir::Files, QDir::Name))
        titles.push_back({words(readJson(file.filePath().toStdString()), "title"), file.filePath()});
    return titles;
}

Lesson readLesson(const Path& path, const Progress& progress) {
    return reading(path.string(), [&] {
        const Json json = readJson(path);
        requireKeys(json, {"format_version", "title", "steps"});
        if (json.value("format_version", 1.0) != 1)
            throw InputError("Its format version is {}, so it needs a newer Odescope.", json["format_version"].dump());
        const Json& steps = json.at("steps");
        if (!steps.is_array() || steps.empty() || steps.size() > mostSteps)
            throw InputError("A lesson has a list of 1 to {} steps.", mostSteps);
        Lesson lesson{words(json, "title")};
        LessonData data(Progress(progress.stop()));
        for (const Json& step : steps) {
            const size_t number = lesson.steps.size() + 1;
            progress.reach(count(lesson.steps), count(steps));
            lesson.steps.push_back(reading(Message("Step {}", number), [&] { return stepFrom(step, path, data); }));
            Json scene = step;
            for (const char* prose : {"title", "text", "try", "claim"})
                scene.erase(prose);
            lesson.steps.back().key = fmt::format("{} {} {}", path.string(), number, std::hash<Json>()(scene));
        }
        return lesson;
    });
}

void appendStep(const Path& path, const LessonStep& step) {
    Json lesson{{"format_version", 1}, {"title", path.stem().string()}, {"steps", Json::array()}};
    if (std::filesystem::exists(path)) {
        readLesson(path);
        lesson = readJson(path);
    }
    Json stored{{"title", step.title.toStdString()},
                {"text", step.text.toStdString()},
                {"try", step.tryThis.toStdString()},
                {"views", toJson(step.scene.views)},
                {"depth", step.scene.depth}};
    if (step.scene.probe)
        stored["probe"] = step.scene.probe->input;
    for (const Setup& run : step.scene.runs) {
        Experiment experiment = run.experiment;
        if (DataSettings& data = experiment.data; data.generator == Generator::None) {
            data = {.target = run.dataset->names.targets,
                    .inputs = run.dataset->names.inputs,
                    .standardize = data.standardizes(),
                    .testFraction = data.testFraction,
                    .curve = data.curve,
                    .overTime = columnsOfSeries(run.dataset->names)};
            experiment.model.outputs = 0;
            stored["table"] = datasetCsv(*run.dataset);
        }
        stored["runs"].push_back(toJson(experiment));
    }
    // Whatever is written must open again.
    LessonData data;
    reading(Message("This step"), [&] { return stepFrom(stored, path, data); });
    lesson["steps"].push_back(stored);
    const std::string content = lesson.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
    if (content.size() > limits::jsonBytes || lesson["steps"].size() > mostSteps)
        throw InputError("A lesson holds at most {} steps and {} MB.", mostSteps, limits::jsonBytes >> 20);
    writeAtomically(path, content);
}

} // namespace odescope
