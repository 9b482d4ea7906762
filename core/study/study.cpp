#include "core/study/study.h"

#include "core/base/thread_pool.h"

#include "core/analysis/analysis_cache.h"
#include "core/analysis/diagnostics.h"
#include "core/io/common/json.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/metrics_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/training_files.h"
#include "core/io/tables/table_columns.h"
#include "core/model/architecture.h"
#include "core/schema/setting.h"
#include "core/train/memory_plan.h"
#include "core/train/recipes.h"

#include <QCryptographicHash>

namespace odescope {
namespace {

constexpr int mostRuns = 10'000;

/// One assignment for each value. Commas inside brackets belong to a list.
Names sweepAssignments(const std::string& sweep) {
    const size_t equals = sweep.find('=');
    if (equals == std::string::npos)
        throw InputError("A sweep is KEY=VALUE,VALUE,…, but got \"{:.100}\".", sweep);
    const std::string key = sweep.substr(0, equals + 1);
    Names assignments{key};
    int brackets = 0;
    for (const char letter : sweep.substr(equals + 1)) {
        brackets += (letter == '[' ? 1 : 0) - (letter == ']' ? 1 : 0);
        if (letter == ',' && brackets == 0)
            assignments.push_back(key);
        else if (letter != ' ' || assignments.back() != key)
            assignments.back() += letter;
    }
    return assignments;
}

Dataset dataFor(const StudyPlan& plan, const Experiment& experiment) {
    return plan.dataset ? *plan.dataset : builtInData(experiment.data, experiment.seed);
}

Path folderOf(const Path& study, const Experiment& experiment, const Dataset& dataset) {
    Experiment anywhere = experiment;
    anywhere.data.file.clear();
    anywhere.data.standardize = experiment.data.standardizes();
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QByteArray::fromStdString(experimentText(anywhere)));
    if (dataset.images) {
        hash.addData(std::as_bytes(dataset.images->bytes.values()));
        hash.addData(QByteArray::fromStdString(Json{dataset.labels, dataset.testRows, dataset.names.classes}.dump()));
    } else {
        hash.addData(QByteArray::fromStdString(datasetCsv(dataset)));
    }
    return study / "runs" / hash.result().toHex().left(16).toStdString();
}

/// The summary is written last, so it marks a run that is whole. Null if there is none.
Json summaryIn(const Path& folder) {
    const Path file = folder / "summary.json";
    return stampOf(file) ? reading(file.string(), [&] { return parseJson(readText(file, 1 << 20)); }) : Json();
}

Metrics curvesIn(const Path& folder, const Json& summary) {
    return summary.at("steps") == 0 ? Metrics{} : readMetrics(folder / metricsFileName);
}

StudyRun readRun(const Path& folder) {
    return reading((folder / "summary.json").string(), [&] {
        const Json summary = summaryIn(folder);
        const auto number = [&](const char* key) {
            return summary.at(key).is_null() ? noValue : summary.at(key).get<double>();
        };
        return StudyRun{curvesIn(folder, summary),
                        {number("loss"), number("accuracy"), number("nfe"), noValue, number("balanced_accuracy")},
                        number("train_seconds"),
                        summary.at("diverged"),
                        {number("baseline_loss"), number("baseline_accuracy"), number("loss_to_beat"),
                         number("balanced_accuracy_to_beat")},
                        summary.at("real_flow")};
    });
}

void writeRun(const Path& folder, const std::string& name, const TrainingResult& result, bool realFlow) {
    const Score& score = std::isnan(result.test.nfe) ? result.train : result.test;
    writeResult(folder, result);
    const Json summary{{"variant", name},
                       {"seed", result.model.experiment.seed},
                       {"steps", result.steps},
                       {"train_seconds", result.seconds},
                       {"loss", score.loss},
                       {"accuracy", score.accuracy},
                       {"balanced_accuracy", score.balancedAccuracy},
                       {"nfe", score.nfe},
                       {"baseline_loss", result.baseline.loss},
                       {"baseline_accuracy", result.baseline.accuracy},
                       {"loss_to_beat", result.baseline.lossToBeat},
                       {"balanced_accuracy_to_beat", result.baseline.balancedAccuracyToBeat},
                       {"real_flow", realFlow},
                       {"diverged", result.failure.has_value()}};
    writeAtomically(folder / "summary.json", summary.dump(2, ' ', false, Json::error_handler_t::replace));
}

bool isRealFlow(const Model& model, const std::shared_ptr<const Dataset>& dataset, ThreadPool& pool) {
    BatchSolver solver(pool);
    ModelAnalysis analysis(AnalysisCache().resultsFor(std::make_shared<Model>(model), dataset), solver, {});
    return !checkFlow(analysis).dependsOnSolver;
}

/// Does what is missing of the run in the folder. If it is stopped, it leaves a checkpoint and throws Cancelled.
void completeRun(const Path& folder, const std::string& name, const Experiment& experiment,
                 const std::shared_ptr<const Dataset>& dataset, TrainingOptions options) {
    const Json summary = summaryIn(folder);
    if (summary.contains("real_flow"))
        return;
    Model model = createModel(experiment, *dataset);
    const auto adopt = [&](const Path& file) {
        const Model stored = readModel(file);
        model = {model.experiment, stored.encoding, stored.weights};
    };
    const Path checkpoint = folder / checkpointFileName;
    if (const std::optional<TrainingPast> past = readCheckpoint(checkpoint, model)) {
        adopt(checkpoint);
        options.past = *past;
    } else if (summary.is_object() && !summary.value("diverged", true)) {
        // A run whose summary lacks some figures is only scored again.
        adopt(folder / modelFileName);
        options.past = {{experiment.training.steps}, curvesIn(folder, summary)};
    }
    options.onCheckpoint = [&](const Model& latest, const TrainingPast& past) {
        writeCheckpoint(checkpoint, latest, past);
    };

    ThreadPool alone(1);
    const TrainingResult result = trainToEnd(model, *dataset, alone, std::move(options));
    if (result.failure == SolveStatus::Cancelled)
        throw Cancelled();
    // A run that has trained to its end is not given up for the moment that this takes.
    writeRun(folder, name, result, isRealFlow(result.model, dataset, alone));
    std::error_code ignored;
    std::filesystem::remove(checkpoint, ignored);
}

/// Leaves one variant of each strategy to which the swept setting does not apply, since all its values train the same.
void dropIdleValues(StudyResults& variants, const StudyPlan& plan) {
    const Setting& swept = settingFor(plan.sweep.substr(0, plan.sweep.find('=')));
    const auto idle = [&](const StudyVariant& variant) { return !swept.applies.holds(variant.experiment); };
    if (std::ranges::all_of(variants, idle))
        throw InputError("A sweep of {} would give the same row again and again, since that setting does not apply "
                         "here. It applies to: {}.",
                         swept.key, swept.applies.text);
    const size_t values = sweepAssignments(plan.sweep).size();
    StudyResults kept;
    for (size_t i = 0; i < variants.size(); ++i) {
        if (idle(variants[i]))
            variants[i].name = plan.strategies[i / values];
        if (!idle(variants[i]) || i % values == 0)
            kept.push_back(variants[i]);
    }
    variants = std::move(kept);
}

} // namespace

void matchParameters(Experiment& experiment, int wanted) {
    const Widths original = experiment.model.field.hidden;
    if (original.empty())
        throw InputError("Parameter counts are matched by the field's hidden widths, and it has none.");
    const int widest = std::ranges::max(original);
    const auto withWidest = [&](int width) {
        std::ranges::transform(original, experiment.model.field.hidden.begin(),
                               [&](int w) { return std::max(1, (w * width + widest / 2) / widest); });
        return Architecture(experiment).parameterCount;
    };
    int width = 1;
    while (width < 4096 && withWidest(width) + withWidest(width + 1) < 2 * wanted)
        ++width;
    withWidest(width);
}

StudyResults variantsOf(const StudyPlan& plan) {
    StudyResults variants;
    for (const std::string& strategy : plan.strategies.empty() ? Names{""} : plan.strategies)
        for (const std::string& assignment : plan.sweep.empty() ? Names{""} : sweepAssignments(plan.sweep)) {
            Experiment experiment = strategy.empty() ? plan.base : withStrategy(plan.base, strategy);
            if (!assignment.empty())
                applyAssignment(experiment, assignment);
            if (plan.dataset &&
                (experiment.data.file != plan.base.data.file || experiment.data.generator != plan.base.data.generator ||
                 experiment.data.target != plan.base.data.target || experiment.data.inputs != plan.base.data.inputs ||
                 experiment.data.reader != plan.base.data.reader ||
                 experiment.data.overTime != plan.base.data.overTime ||
                 experiment.data.missing != plan.base.data.missing ||
                 experiment.data.samplesOrDefault() != plan.base.data.samplesOrDefault()))
                throw InputError("A study reads its data once, so it cannot sweep {}.", assignment);
            const std::string name =
                fmt::format("{}{}{}", strategy, strategy.empty() || assignment.empty() ? "" : ", ", assignment);
            reading(Message("Variant {}", name), [&] {
                experiment.model.inputs = experiment.model.outputs = experiment.model.forcings = 0;
                const Dataset dataset = dataFor(plan, experiment);
                experiment = fittedTo(dataset, experiment);
                if (experiment.training.objective != plan.base.training.objective && taskOf(experiment).hasBase)
                    experiment = withDensitySettings(experiment, dataset, plan.named);
                if (plan.matchParameters && !variants.empty())
                    matchParameters(experiment, variants.front().parameters);
                requireRoomToTrain(experiment, dataset.size());
                variants.push_back(
                    {name.empty() ? "base" : name, experiment, Architecture(experiment).parameterCount, {}});
            });
        }
    // A whole group of settings, swept as JSON objects, has no one condition.
    if (std::ranges::count(schema(), plan.sweep.substr(0, plan.sweep.find('=')), &Setting::key) > 0)
        dropIdleValues(variants, plan);
    if (plan.seeds < 1 || std::int64_t{plan.seeds} * count(variants) > mostRuns)
        throw InputError("A study has from 1 to {} runs, and not {} × {} (variants × seeds).", mostRuns,
                         variants.size(), plan.seeds);
    return variants;
}

std::optional<StudyResults> runStudy(const StudyPlan& plan, const Path& folder, const std::stop_token& stop,
                                     const std::function<void(double, int, int)>& onProgress) {
    StudyResults variants = variantsOf(plan);
    requireWritableFolder(folder / "runs", std::array{checkpointFileName});
    for (StudyVariant& variant : variants)
        variant.runs.resize(plan.seeds);

    const int total = count(variants) * plan.seeds;
    std::mutex mutex;
    std::vector<double> shares(total);
    double sum = 0;
    int done = 0;
    const auto report = [&](int index, double share, bool finished) {
        const std::lock_guard lock(mutex);
        sum += share - std::exchange(shares[index], share);
        onProgress(sum / total, done += finished ? 1 : 0, total);
    };
    std::stop_source halt;
    const std::stop_callback passOn(stop, [&] { halt.request_stop(); });
    const auto complete = [&](int index) {
        StudyVariant& variant = variants[index % count(variants)];
        Experiment experiment = variant.experiment;
        experiment.seed += index / count(variants);
        const auto dataset = std::make_shared<const Dataset>(dataFor(plan, experiment));
        const Path home = folderOf(folder, experiment, *dataset);
        const auto onStep = [&](const MetricsRow& row) {
            if (row.step % 10 == 0)
                report(index, static_cast<double>(row.step) / experiment.training.steps, false);
        };
        completeRun(home, variant.name, experiment, dataset, {.stop = halt.get_token(), .onStep = onStep});
        variant.runs[index / count(variants)] = readRun(home);
        report(index, 1, true);
    };
    ThreadPool().run(total, [&](int index, int /*worker*/) {
        try {
            if (!halt.stop_requested())
                complete(index);
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception&) {
            // What could not be written once would not be written again, so no more is trained for nothing.
            halt.request_stop();
            throw;
        }
    });
    return done == total ? std::optional(std::move(variants)) : std::nullopt;
}

} // namespace odescope
