#include "ui/document/workspace.h"

#include "core/config/limits.h"
#include "core/io/encoding_json.h"
#include "core/io/experiment_file.h"
#include "core/io/safetensors.h"
#include "core/io/table_columns.h"
#include "core/model/architecture.h"
#include "ui/document/run_set.h"
#include "ui/document/view_json.h"

namespace odescope {
namespace {

constexpr int formatVersion = 1;
constexpr std::string_view formatName = "odescope-workspace";

/// One row of a run's `snapshots` tensor.
enum Column { Step, AdamSteps, ExperimentIndex, DatasetIndex, Seconds, FirstScore, Columns = FirstScore + 8 };
constexpr int metricsColumns = 1 + MetricsRow::names.size();

template <class Owner>
auto scoresOf(Owner& s) {
    return std::array{&s.batch.loss, &s.batch.accuracy, &s.batch.nfe, &s.batch.backwardNfe,
                      &s.test.loss,  &s.test.accuracy,  &s.test.nfe,  &s.test.backwardNfe};
}

template <class T>
int indexIn(std::vector<T>& known, const T& value) {
    const auto found = std::ranges::find(known, value);
    if (found != known.end())
        return static_cast<int>(found - known.begin());
    known.push_back(value);
    return count(known) - 1;
}

class Writer {
public:
    std::string serialize(const Workspace& workspace, const Path& path) {
        Json json{
            {"selected", workspace.selected}, {"depth", workspace.depth}, {"views", toJson(workspace.arrangement)}};
        if (workspace.probe)
            json["probe"] = {{"input", workspace.probe->input}, {"label", workspace.probe->label}};
        for (int i = 0; i < count(workspace.runs); ++i)
            json["runs"].push_back(putRun(fmt::format("run.{}.", i), workspace.runs[i]));
        for (const Experiment& experiment : experiments_)
            json["experiments"].push_back(toJson(storedAt(path, experiment)));
        for (int i = 0; i < count(datasets_); ++i) {
            const Dataset& dataset = *datasets_[i];
            json["datasets"].push_back(dataset.names);
            if (const auto& images = dataset.images) {
                json["datasets"].back()["test_rows"] = dataset.testRows;
                file_.tensors[fmt::format("dataset.{}.images", i)] =
                    Tensor::of<std::uint8_t>(images->bytes.values(), {dataset.size(), images->channels(),
                                                                      images->shape.height, images->shape.width});
            }
            put(fmt::format("dataset.{}.inputs", i), dataset.inputs);
            put(fmt::format("dataset.{}.targets", i), dataset.targets);
            file_.tensors[fmt::format("dataset.{}.labels", i)] =
                Tensor::of<int>(dataset.labels, {count(dataset.labels), 1});
        }
        file_.metadata = {{"format", std::string(formatName)},
                          {"format_version", std::to_string(formatVersion)},
                          {"workspace", json.dump(-1, ' ', false, Json::error_handler_t::replace)}};
        return file_.serialize();
    }

private:
    template <class T>
    void put(const std::string& name, const Grid<T>& grid) {
        file_.tensors[name] = Tensor::of<T>(grid.values(), {grid.rows(), grid.columns()});
    }

    Json putRun(const std::string& prefix, const Workspace::SavedRun& run) {
        const History& history = run.history;
        const int rows = count(history.snapshots);
        const int parameters = count(history.snapshots.back()->model.weights);
        Grid<double> snapshots(rows, Columns);
        std::array<Grid<float>, 3> values{{{rows, parameters}, {rows, parameters}, {rows, parameters}}};
        for (int row = 0; row < rows; ++row) {
            const Snapshot& snapshot = *history.snapshots[row];
            snapshots(row, Step) = snapshot.step();
            snapshots(row, AdamSteps) = snapshot.optimizer.adamSteps;
            snapshots(row, ExperimentIndex) = indexIn(experiments_, snapshot.model.experiment);
            snapshots(row, DatasetIndex) = indexIn(datasets_, snapshot.dataset.get());
            snapshots(row, Seconds) = snapshot.seconds;
            std::ranges::transform(scoresOf(snapshot), &snapshots(row, FirstScore),
                                   [](const double* value) { return *value; });
            std::ranges::copy(snapshot.model.weights, values[0].row(row).begin());
            std::ranges::copy(snapshot.optimizer.firstMoment, values[1].row(row).begin());
            std::ranges::copy(snapshot.optimizer.secondMoment, values[2].row(row).begin());
        }
        Grid<double> metrics(count(history.metrics), metricsColumns);
        for (int row = 0; row < metrics.rows(); ++row) {
            metrics(row, 0) = history.metrics[row].step;
            std::ranges::transform(MetricsRow::columnsOf(history.metrics[row]), &metrics(row, 1),
                                   [](const double* value) { return *value; });
        }
        put(prefix + "snapshots", snapshots);
        put(prefix + "weights", values[0]);
        put(prefix + "first_moment", values[1]);
        put(prefix + "second_moment", values[2]);
        put(prefix + "metrics", metrics);
        return {{"name", run.name.toStdString()},
                {"colour", run.colour},
                {"active", run.active},
                {"inherited", run.inherited},
                {"encoding", history.snapshots.back()->model.encoding},
                {"strides", {history.snapshotStride, history.metricsStride}}};
    }

    TensorFile file_;
    std::vector<Experiment> experiments_;
    std::vector<const Dataset*> datasets_;
};

class Reader {
public:
    Reader(std::string_view bytes, const Path& path) : file_(TensorFile::parse(bytes)) {
        file_.requireFormat(formatName, formatVersion);
        const Json json = parseJson(file_.text("workspace"));
        for (const Json& stored : json.at("experiments")) {
            Experiment experiment;
            applyJson(stored, experiment);
            experiments_.push_back(loadedFrom(path, experiment));
        }
        for (const Json& stored : json.at("datasets"))
            datasets_.push_back(dataset(fmt::format("dataset.{}.", datasets_.size()), stored));
        for (const Json& stored : json.at("runs"))
            workspace.runs.push_back(run(fmt::format("run.{}.", workspace.runs.size()), stored));

        workspace.selected = whole(json.at("selected"), count(workspace.runs), "the selected run");
        workspace.depth = std::clamp(json.at("depth").get<double>(), 0.0, 1.0);
        workspace.arrangement = arrangementFrom(json.at("views"));
        if (json.contains("probe"))
            workspace.probe = {json["probe"].at("input"),
                               whole(json["probe"].at("label"), limits::classes, "the probe's class")};
        require(count(workspace.runs) <= RunSet::mostKept && workspace.runs[workspace.selected].active &&
                    std::ranges::count(workspace.runs, true, &Workspace::SavedRun::active) <= RunSet::mostActive,
                "the list of runs");
    }

    Workspace workspace;

private:
    static void require(bool holds, std::string_view what) {
        if (!holds)
            throw InputError("The workspace is damaged: {} does not fit the rest.", what);
    }

    static int whole(double value, int bound, std::string_view what) {
        require(value >= 0 && value < bound, what);
        return static_cast<int>(value);
    }

    /// Of any number of rows if `rows` is negative. Without values, the number of columns does not matter.
    template <class T>
    Grid<T> grid(const std::string& name, int rows, int columns) const {
        const Tensor& tensor = file_.tensor(name);
        const std::vector<T> values = tensor.values<T>(name);
        require(tensor.shape.size() == 2, name);
        if (rows < 0)
            rows = values.empty() ? 0 : static_cast<int>(tensor.shape[0]);
        require(values.size() == static_cast<size_t>(rows) * columns, name);
        Grid<T> result(values.empty() ? 0 : rows, values.empty() ? 0 : columns);
        std::ranges::copy(values, result.values().begin());
        return result;
    }

    std::shared_ptr<const Images> images(const std::string& name, int channels) const {
        const Tensor& tensor = file_.tensor(name);
        const std::vector<std::uint8_t> bytes = tensor.values<std::uint8_t>(name);
        require(tensor.shape.size() == 4 && tensor.shape[1] == channels && channels > 0 && channels <= limits::channels,
                name);
        const auto side = [&](int axis) {
            return 1 + whole(static_cast<double>(tensor.shape[axis]) - 1, limits::imageSide, name);
        };
        Images result{{side(2), side(3)}, {}};
        result.bytes.assign(static_cast<int>(tensor.shape[0]), channels * result.shape.pixels());
        std::ranges::copy(bytes, result.bytes.values().begin());
        return std::make_shared<Images>(std::move(result));
    }

    std::shared_ptr<const Dataset> dataset(const std::string& prefix, const Json& json) const {
        const ColumnNames names = json;
        Dataset data{names, grid<double>(prefix + "inputs", -1, count(names.inputs))};
        if (json.contains("test_rows")) {
            require(data.inputs.empty(), prefix + "inputs");
            data.images = images(prefix + "images", count(names.inputs));
            data.testRows = whole(json["test_rows"], data.size() + 1, "the test split");
        }
        data.targets = grid<double>(prefix + "targets", data.size(), data.hasTargets() ? count(names.targets) : 0);
        const Grid<int> labels = grid<int>(prefix + "labels", data.size(), data.hasClasses() ? 1 : 0);
        for (const int label : labels.values())
            data.labels.push_back(whole(label, count(names.classes), "a label"));
        const auto finite = [](double value) { return std::abs(value) <= 1e100; };
        require(std::ranges::all_of(data.inputs.values(), finite) && std::ranges::all_of(data.targets.values(), finite),
                "a data value");
        return std::make_shared<Dataset>(std::move(data));
    }

    Workspace::SavedRun run(const std::string& prefix, const Json& json) const {
        constexpr int largest = std::numeric_limits<int>::max() / 2;
        Workspace::SavedRun saved{QString::fromStdString(json.at("name")),
                                  {},
                                  whole(json.at("colour"), largest, "a colour"),
                                  json.at("active"),
                                  json.at("inherited")};
        History& history = saved.history;
        history.snapshotStride = 1 + whole(json.at("strides").at(0).get<double>() - 1, largest + 1, "a stride");
        history.metricsStride = 1 + whole(json.at("strides").at(1).get<double>() - 1, largest, "a stride");
        const Encoding encoding = json.at("encoding");
        const Grid<double> rows = grid<double>(prefix + "snapshots", -1, Columns);
        require(rows.rows() > 0 && rows.rows() <= 10 * static_cast<int>(History::mostSnapshots), prefix + "snapshots");
        const auto experimentOf = [&](int row) {
            return experiments_[whole(rows(row, ExperimentIndex), count(experiments_), "an experiment")];
        };
        const int parameters = Architecture(experimentOf(0)).parameterCount;
        const std::array values{grid<float>(prefix + "weights", rows.rows(), parameters),
                                grid<float>(prefix + "first_moment", rows.rows(), parameters),
                                grid<float>(prefix + "second_moment", rows.rows(), parameters)};
        for (int row = 0; row < rows.rows(); ++row) {
            const auto vector = [&](int which) {
                return std::vector(values[which].row(row).begin(), values[which].row(row).end());
            };
            Snapshot snapshot{{experimentOf(row), encoding, vector(0)},
                              {whole(rows(row, Step), largest, "a step"),
                               whole(rows(row, AdamSteps), largest, "a step"), vector(1), vector(2)},
                              datasets_[whole(rows(row, DatasetIndex), count(datasets_), "a dataset")],
                              rows(row, Seconds)};
            for (int i = 0; i < Columns - FirstScore; ++i)
                *scoresOf(snapshot)[i] = rows(row, FirstScore + i);
            const Experiment& experiment = snapshot.model.experiment;
            requireFit(encoding, experiment);
            fittedTo(*snapshot.dataset, experiment);
            require(Architecture(experiment).parameterCount == parameters &&
                        (row == 0 || snapshot.step() > history.snapshots.back()->step()),
                    "a snapshot");
            history.snapshots.push_back(std::make_shared<const Snapshot>(std::move(snapshot)));
        }
        const Grid<double> metrics = grid<double>(prefix + "metrics", -1, metricsColumns);
        history.metrics.resize(metrics.rows());
        for (int row = 0; row < metrics.rows(); ++row) {
            history.metrics[row].step = whole(metrics(row, 0), largest, "a step");
            for (int i = 1; i < metricsColumns; ++i)
                *MetricsRow::columnsOf(history.metrics[row])[i - 1] = metrics(row, i);
        }
        return saved;
    }

    TensorFile file_;
    std::vector<Experiment> experiments_;
    std::vector<std::shared_ptr<const Dataset>> datasets_;
};

} // namespace

Workspace readWorkspace(const Path& path) {
    return reading(path.string(), [&] { return Reader(readBytes(path, limits::workspaceBytes), path).workspace; });
}

void writeWorkspace(const Path& path, const Workspace& workspace) {
    const std::string bytes = Writer().serialize(workspace, path);
    if (bytes.size() > limits::workspaceBytes)
        throw JobError("The workspace would be larger than the limit of {} MB. Remove some runs.",
                       limits::workspaceBytes >> 20);
    writeAtomically(path, bytes);
}

void exportExperiment(const Path& path, const Setup& setup) {
    Experiment experiment = setup.experiment;
    DataSettings& data = experiment.data;
    if (data.generator == Generator::None && data.file.empty()) {
        data.standardize = data.standardizes();
        data.file = unusedBeside(path, ".csv").string();
        data.inputs = setup.dataset->names.inputs;
        data.target = experiment.task == Task::Tracking ? Names{} : setup.dataset->names.targets;
        writeAtomically(data.file, datasetCsv(*setup.dataset));
    }
    writeExperiment(path, experiment);
}

std::string arrangementText(const Arrangement& arrangement) {
    return toJson(arrangement).dump();
}

Arrangement parseArrangement(std::string_view text) {
    return reading("The layout", [&] { return arrangementFrom(parseJson(text)); });
}

} // namespace odescope
