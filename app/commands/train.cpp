#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/training_files.h"
#include "core/train/memory_plan.h"

#include <QTemporaryDir>

#include <cmath>

namespace odescope::commands {
namespace {

namespace fs = std::filesystem;

/// The folder of one `train`. Nothing that another job left in it is destroyed, unless `--force` says so.
class OutputFolder {
public:
    /// Throws InputError if it cannot be written.
    OutputFolder(const TrainOptions& options, bool resumes)
        : folder_(options.out), checkpoint_(folder_ / checkpointFileName), force_(options.force) {
        requireWritableFolder(folder_, std::array{modelFileName, metricsFileName, checkpointFileName});
        std::error_code ignored;
        ownsCheckpoint_ = resumes && fs::equivalent(options.source, checkpoint_, ignored);
    }

    /// A failure is said once and training goes on, since there may be room again by its end.
    void keepCheckpoint(const Model& model, const TrainingPast& past) {
        try {
            if (!ownsCheckpoint_ && !force_ && stampOf(checkpoint_)) {
                const Path aside = unusedBeside(checkpoint_, ".safetensors");
                fs::rename(checkpoint_, aside);
                printNote(Message("The checkpoint of an earlier job is kept as {}.", aside.string()));
            }
            ownsCheckpoint_ = true;
            writeCheckpoint(checkpoint_, model, past);
            checkpointFailed_ = false;
        } catch (const std::exception& error) {
            if (!std::exchange(checkpointFailed_, true))
                printNote(Message("Training goes on without a checkpoint.").then(explain(error)));
        }
    }

    /// If the folder fails now, the result goes to a temporary one, which the JobError names.
    void save(const TrainingResult& result) const {
        try {
            if (!force_)
                setEarlierResultAside();
            writeResult(folder_, result);
        } catch (const std::exception& error) {
            throw JobError(explain(error).then(rescue(result)));
        }
        if (std::error_code ignored; ownsCheckpoint_ && result.failure != SolveStatus::Cancelled)
            fs::remove(checkpoint_, ignored);
    }

    Message howToGoOn() const {
        return ownsCheckpoint_ && !checkpointFailed_
                   ? Message("`odescope train` goes on from {}.", checkpoint_.string())
                   : Message();
    }

private:
    void setEarlierResultAside() const {
        const std::array files{folder_ / modelFileName, folder_ / metricsFileName};
        if (!stampOf(files[0]) && !stampOf(files[1]))
            return;
        const auto aside = [&](int number, const Path& file) {
            return folder_ / fmt::format("{}{}{}", earlierPrefix, number, file.extension().string());
        };
        int number = 1;
        while (fs::exists(aside(number, files[0])) || fs::exists(aside(number, files[1])))
            ++number;
        for (const Path& file : files)
            if (stampOf(file))
                copyAtomically(file, aside(number, file));
        printNote(
            Message("The result that was in {} is kept there as {}{}.*", folder_.string(), earlierPrefix, number));
    }

    Message rescue(const TrainingResult& result) const {
        QTemporaryDir elsewhere(QDir::temp().filePath(QStringLiteral("odescope-XXXXXX")));
        try {
            if (!elsewhere.isValid())
                return howToGoOn();
            writeResult(elsewhere.path().toStdString(), result);
        } catch (const Error&) {
            return howToGoOn();
        }
        elsewhere.setAutoRemove(false);
        return Message("The result is in {} instead.", elsewhere.path().toStdString());
    }

    Path folder_;
    Path checkpoint_;
    bool force_;
    bool ownsCheckpoint_ = false;
    bool checkpointFailed_ = false;
};

/// A checkpoint goes on to the end that was planned for it. With another `training.steps` it is a model like any other.
TrainingPast pastOf(const std::string& name, const Source& source) {
    const std::optional<TrainingPast> past = source.model ? readCheckpoint(name, *source.model) : std::nullopt;
    return past && readModel(name).experiment.training.steps == source.experiment.training.steps ? *past
                                                                                                 : TrainingPast();
}

TrainingResult trainWithProgress(const Model& model, const Dataset& dataset, TrainingOptions options) {
    ThreadPool pool;
    ProgressBar bar;
    options.onStep = [&bar, first = options.past.optimizer.step,
                      steps = model.experiment.training.steps](const MetricsRow& row) {
        bar.show(static_cast<double>(row.step - first) / (steps - first),
                 Message("{}/{}  loss {:.4g}  NFE {:.0f}", row.step, steps, row.batch.loss, row.batch.nfe));
    };
    return trainToEnd(model, dataset, pool, std::move(options));
}

} // namespace

int train(const TrainOptions& options, const Common& common) {
    const Source source = openSource(options.source, common.assignments);
    const Import data = loadData(source);
    const Model model = startingModel(source, data.dataset);
    requireRoomToTrain(model.experiment, data.dataset.size());
    requireApart((Path(options.out) / metricsFileName).string(), {source.experiment.data.file});
    const TrainingPast past = pastOf(options.source, source);
    OutputFolder folder(options, past.optimizer.step > 0);

    const Interruption interruption;
    printNotes(data.notes);
    printNote(taskOf(model.experiment).cautionAbout(data.dataset));
    if (past.optimizer.step > 0)
        printNote(Message("Going on from step {} of {}.", past.optimizer.step, model.experiment.training.steps));
    const TrainingResult result =
        trainWithProgress(model, data.dataset,
                          {.past = past,
                           .stop = interruption.token(),
                           .onCheckpoint = [&](const Model& latest, const TrainingPast& soFar) {
                               folder.keepCheckpoint(latest, soFar);
                           }});
    folder.save(result);
    const bool tested = !std::isnan(result.test.nfe);
    printNote(result.splitCaveat);
    if (result.steps > 0 && !result.failure)
        printNote(verdictAgainst(result.baseline, result.test));
    printFigures({{"steps", result.steps},
                  {"train_seconds", result.seconds},
                  {"loss", result.loss},
                  {"test_loss", result.test.loss},
                  {"test_accuracy", result.test.accuracy},
                  {"balanced_accuracy", result.test.balancedAccuracy},
                  {"baseline_loss", tested ? result.baseline.loss : noValue},
                  {"baseline_accuracy", tested ? result.baseline.accuracy : noValue},
                  {"nfe", result.nfe},
                  {"backward_nfe", result.metrics.empty() ? noValue : result.metrics.back().batch.backwardNfe},
                  {"parameters", count(result.model.weights)}});
    if (result.failure == SolveStatus::Cancelled)
        throw JobError(Message("Interrupted after step {}. The model so far is in {}.", result.steps,
                               (Path(options.out) / modelFileName).string())
                           .then(folder.howToGoOn()));
    if (result.failure)
        throw JobError(explainDivergence(*result.failure, result.steps));
    return 0;
}

} // namespace odescope::commands
