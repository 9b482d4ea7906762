#include "core/io/stores/training_files.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"
#include "core/io/stores/metrics_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/safetensors.h"

namespace odescope {
namespace {

/// A checkpoint is written again and again, so the curves of a longer run are thinned to about this.
constexpr size_t mostCheckpointRows = 100'000;

TrainingMark markAfter(int step, const Metrics& metrics) {
    return {step, metrics.empty() ? noValue : metrics.back().batch.loss};
}

void makeFolder(const Path& folder) {
    // If this fails, writing the file says why.
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
}

Metrics thinned(const Metrics& metrics) {
    const size_t stride = 1 + (metrics.empty() ? 0 : metrics.back().step - 1) / mostCheckpointRows;
    Metrics kept;
    for (const MetricsRow& row : metrics)
        if (row.step % stride == 0 || !std::isnan(row.test.loss) || &row == &metrics.back())
            kept.push_back(row);
    return kept;
}

TensorFile tensorsAt(const Path& path) {
    return TensorFile::parse(readBytes(path, limits::fileBytes));
}

std::optional<TrainingPast> checkpointIn(const TensorFile& file, const Model& model) {
    const std::optional<TrainingMark> mark = markIn(file);
    if (!mark || !file.metadata.contains("adam_steps"))
        return std::nullopt;
    const Grid<float> moments = file.grid<float>("training.moments", 2, count(model.weights));
    return TrainingPast{{mark->step,
                         static_cast<int>(wholeNumber(parseJson(file.text("adam_steps")), 0, limits::trainedSteps)),
                         {moments.row(0).begin(), moments.row(0).end()},
                         {moments.row(1).begin(), moments.row(1).end()}},
                        metricsIn(file.grid<double>("training.metrics", {}, metricsColumns))};
}

/// A spreadsheet may have rounded the loss.
bool endsAt(const Metrics& metrics, const TrainingMark& mark) {
    return !metrics.empty() && metrics.back().step == mark.step &&
           std::abs(metrics.back().batch.loss - mark.loss) <= 1e-3 * std::abs(mark.loss) + 1e-6;
}

} // namespace

void writeResult(const Path& folder, const TrainingResult& result) {
    makeFolder(folder);
    writeModel(folder / modelFileName, result.model, markAfter(result.steps, result.metrics));
    writeMetrics(folder / metricsFileName, result.metrics);
}

void writeCheckpoint(const Path& path, const Model& model, const TrainingPast& past) {
    TensorFile file = modelFile(path, model, markAfter(past.optimizer.step, past.metrics));
    Grid<float> moments(2, count(model.weights));
    std::ranges::copy(past.optimizer.firstMoment, moments.row(0).begin());
    std::ranges::copy(past.optimizer.secondMoment, moments.row(1).begin());
    file.put("training.moments", moments);
    file.put("training.metrics", metricsGrid(thinned(past.metrics)));
    file.metadata["adam_steps"] = std::to_string(past.optimizer.adamSteps);
    makeFolder(path.parent_path());
    writeAtomically(path, file.serialize());
}

std::optional<TrainingPast> readCheckpoint(const Path& path, const Model& model) {
    if (!stampOf(path))
        return std::nullopt;
    return reading(path.string(), [&] { return checkpointIn(tensorsAt(path), model); });
}

Path curvesFileOf(const Path& path) {
    return path.filename().string().starts_with(earlierPrefix) ? Path(path).replace_extension(".csv")
                                                               : Path(path).replace_filename(metricsFileName);
}

TrainingPast readPast(const Path& path, const Model& model, const Progress& progress) {
    const TensorFile file = tensorsAt(path);
    if (const auto past = reading(path.string(), [&] { return checkpointIn(file, model); }))
        return *past;
    const std::optional<TrainingMark> mark = reading(path.string(), [&] { return markIn(file); });
    const Path curves = curvesFileOf(path);
    // Without a mark only the names can tell: metrics.csv is that of model.safetensors, if there is one.
    const bool ownsByName = path.filename() == modelFileName || curves.filename() != metricsFileName ||
                            !stampOf(Path(path).replace_filename(modelFileName));
    Metrics metrics =
        stampOf(curves) && (mark ? mark->step > 0 : ownsByName) ? readMetrics(curves, progress) : Metrics{};
    std::ranges::stable_sort(metrics, {}, &MetricsRow::step);
    if (mark && !endsAt(metrics, *mark))
        metrics.clear();
    return {{.step = mark ? mark->step : metrics.empty() ? 0 : metrics.back().step}, std::move(metrics)};
}

} // namespace odescope
