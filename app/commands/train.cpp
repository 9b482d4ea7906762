#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/io/metrics_file.h"
#include "core/io/model_file.h"
#include "core/io/source.h"
#include "core/run/training_job.h"

namespace odescope::commands {
namespace {

namespace fs = std::filesystem;

/// Keeps an earlier result under a numbered name, so that training again never destroys it.
void setAside(const Path& folder, std::initializer_list<Path> files) {
    if (std::ranges::none_of(files, [](const Path& file) { return fs::exists(file); }))
        return;
    int number = 1;
    while (fs::exists(folder / fmt::format("earlier-{}.safetensors", number)))
        ++number;
    for (const Path& file : files)
        if (fs::exists(file))
            fs::copy_file(file, folder / fmt::format("earlier-{}{}", number, file.extension().string()),
                          fs::copy_options::overwrite_existing);
    printNote(fmt::format("The result that was in {} is kept there as earlier-{}.*", folder.string(), number));
}

TrainingResult trainWithProgress(const Model& model, const Dataset& dataset) {
    ThreadPool pool;
    const Interruption interruption;
    ProgressBar bar;
    const int steps = model.experiment.training.steps;
    return trainToEnd(model, dataset, pool, interruption.token(), [&](const MetricsRow& row) {
        bar.show(static_cast<double>(row.step) / steps,
                 fmt::format("{}/{}  loss {:.4g}  NFE {:.0f}", row.step, steps, row.batch.loss, row.batch.nfe));
    });
}

} // namespace

int train(const TrainOptions& options, const Common& common) {
    const Source source = openSource(options.source, common.assignments);
    const Import data = loadData(source);
    const Model model = startingModel(source, data.dataset);
    printNotes(data.notes);
    const Path modelFile = Path(options.out) / "model.safetensors";
    const Path metricsFile = Path(options.out) / "metrics.csv";
    requireApart(metricsFile.string(), {source.experiment.data.file});
    std::error_code error;
    if (fs::create_directories(options.out, error); error)
        throw InputError("Cannot make the folder {}: {}.", options.out, error.message());

    const TrainingResult result = trainWithProgress(model, data.dataset);
    if (!options.force)
        setAside(options.out, {modelFile, metricsFile});
    writeModel(modelFile, result.model);
    writeMetrics(metricsFile, result.metrics);
    printFigures({{"steps", result.steps},
                  {"train_seconds", result.seconds},
                  {"loss", result.loss},
                  {"test_loss", result.test.loss},
                  {"test_accuracy", result.test.accuracy},
                  {"nfe", result.nfe},
                  {"backward_nfe", result.metrics.empty() ? noValue : result.metrics.back().batch.backwardNfe},
                  {"parameters", count(result.model.weights)}});
    if (result.failure == SolveStatus::Cancelled)
        throw JobError("Interrupted after step {}. The model so far is in {}.", result.steps, modelFile.string());
    if (result.failure)
        throw JobError("{}", explainDivergence(*result.failure, result.steps));
    return 0;
}

} // namespace odescope::commands
