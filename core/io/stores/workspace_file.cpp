#include "core/io/stores/workspace_file.h"

#include "core/config/limits.h"
#include "core/io/stores/encoding_json.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/metrics_file.h"
#include "core/io/stores/safetensors.h"
#include "core/model/architecture.h"
#include "core/model/split.h"

namespace odescope {
namespace {

constexpr int formatVersion = 2;
constexpr std::string_view formatName = "odescope-workspace";

/// One row of a run's `snapshots` tensor.
enum Column { Step, AdamSteps, ExperimentIndex, DatasetIndex, Seconds, FirstScore, Columns = FirstScore + 8 };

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
    std::string serialize(const Workspace& workspace, const Path& path, const Progress& progress) {
        Json json{{"selected", workspace.selected}, {"depth", workspace.depth}, {"views", parseJson(workspace.views)}};
        if (const std::optional<FileOrigin>& origin = workspace.origin) {
            json["origin"] = {{"path", origin->path.string()}};
            if (origin->stamp)
                json["origin"]["stamp"] = {origin->stamp->bytes, origin->stamp->modified};
        }
        if (workspace.probe)
            json["probe"] = {{"input", workspace.probe->input}, {"label", workspace.probe->label}};
        for (int i = 0; i < count(workspace.runs); ++i) {
            progress.reach(i, 2 * count(workspace.runs));
            json["runs"].push_back(putRun(fmt::format("run.{}.", i), workspace.runs[i]));
        }
        for (const Experiment& experiment : experiments_)
            json["experiments"].push_back(toJson(storedAt(path, experiment)));
        for (int i = 0; i < count(datasets_); ++i) {
            progress.reach(count(datasets_) + i, 2 * count(datasets_));
            const Dataset& dataset = *datasets_[i];
            json["datasets"].push_back(toJson(dataset.names));
            if (dataset.isSeries())
                putTimeline(fmt::format("dataset.{}.", i), dataset.timeline);
            if (const auto& images = dataset.images) {
                json["datasets"].back()["test_rows"] = dataset.testRows;
                file_.tensors[fmt::format("dataset.{}.images", i)] =
                    Tensor::of<std::uint8_t>(images->bytes.values(), {dataset.size(), images->channels(),
                                                                      images->shape.height, images->shape.width});
            }
            file_.put(fmt::format("dataset.{}.inputs", i), dataset.inputs);
            file_.put(fmt::format("dataset.{}.targets", i), dataset.targets);
            file_.tensors[fmt::format("dataset.{}.labels", i)] =
                Tensor::of<int>(dataset.labels, {count(dataset.labels), 1});
        }
        file_.metadata = {{"format", std::string(formatName)},
                          {"format_version", std::to_string(formatVersion)},
                          {"workspace", json.dump(-1, ' ', false, Json::error_handler_t::replace)}};
        return file_.serialize();
    }

private:
    /// The series' names may be too many for the header, so they are the bytes of a JSON list.
    void putTimeline(const std::string& prefix, const Timeline& timeline) {
        const std::string text = Json(timeline.series).dump(-1, ' ', false, Json::error_handler_t::replace);
        file_.tensors[prefix + "series"] = {"U8", {count(text)}, text};
        file_.tensors[prefix + "times"] = Tensor::of<double>(timeline.times, {count(timeline.times)});
        file_.tensors[prefix + "starts"] = Tensor::of<int>(timeline.starts, {count(timeline.starts)});
        file_.put(prefix + "forcings", timeline.forcings);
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
        file_.put(prefix + "snapshots", snapshots);
        file_.put(prefix + "weights", values[0]);
        file_.put(prefix + "first_moment", values[1]);
        file_.put(prefix + "second_moment", values[2]);
        file_.put(prefix + "metrics", metricsGrid(history.metrics));
        return {{"name", run.name},
                {"number", run.number},
                {"colour", run.colour},
                {"active", run.active},
                {"inherited", run.inherited},
                {"encoding", toJson(history.snapshots.back()->model.encoding)},
                {"strides", {history.snapshotStride, history.metricsStride}}};
    }

    TensorFile file_;
    std::vector<Experiment> experiments_;
    std::vector<const Dataset*> datasets_;
};

class Reader {
public:
    Reader(std::string_view bytes, const Path& path, const Progress& progress) : file_(TensorFile::parse(bytes)) {
        file_.requireFormat(formatName, formatVersion);
        const Json json = parseJson(file_.text("workspace"));
        for (const Json& stored : json.at("experiments")) {
            Experiment experiment;
            applyJson(stored, experiment);
            experiments_.push_back(loadedFrom(path, experiment));
        }
        for (const Json& stored : json.at("datasets")) {
            progress.reach(count(datasets_), 2 * count(json["datasets"]));
            datasets_.push_back(dataset(fmt::format("dataset.{}.", datasets_.size()), stored));
        }
        for (const Json& stored : json.at("runs")) {
            progress.reach(count(json["runs"]) + count(workspace.runs), 2 * count(json["runs"]));
            workspace.runs.push_back(run(fmt::format("run.{}.", workspace.runs.size()), stored));
        }

        workspace.selected = whole(json.at("selected"), count(workspace.runs), "selected");
        workspace.depth = std::clamp(json.at("depth").get<double>(), 0.0, 1.0);
        workspace.views = json.at("views").dump();
        if (json.contains("origin"))
            workspace.origin = originIn(json["origin"]);
        if (json.contains("probe"))
            workspace.probe = {json["probe"].at("input"), whole(json["probe"].at("label"), limits::classes, "probe")};
        require(workspace.runs[workspace.selected].active &&
                    std::ranges::count(workspace.runs, true, &Workspace::SavedRun::active) <= Workspace::mostActive,
                "runs");
    }

    Workspace workspace;

private:
    static void require(bool holds, std::string_view entry) {
        if (!holds)
            throw InputError("The workspace is damaged: its entry \"{}\" does not fit the rest.", entry);
    }

    static FileOrigin originIn(const Json& json) {

        FileOrigin origin{json.at("path").get<std::string>(), {}};
        if (json.contains("stamp"))
            origin.stamp = {wholeNumber(json["stamp"].at(0), 0, limits::workspaceBytes),
                            wholeNumber(json["stamp"].at(1), -(1LL << 53), 1LL << 53)};
        return origin;
    }

    static int whole(double value, int bound, std::string_view entry) {
        require(value >= 0 && value < bound, entry);
        return static_cast<int>(value);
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

    Timeline timeline(const std::string& prefix, const Dataset& data) const {
        Timeline line{file_.tensor(prefix + "times").values<double>("times"),
                      file_.tensor(prefix + "starts").values<int>("starts"),
                      parseJson(file_.tensor(prefix + "series").bytes),
                      file_.grid<double>(prefix + "forcings", data.size(), count(data.names.forcings))};
        require(!data.images && count(line.times) == data.size() && count(line.starts) == line.size() + 1 &&
                    line.starts[0] == 0 && line.starts.back() == data.size() &&
                    std::ranges::adjacent_find(line.starts, std::greater_equal()) == line.starts.end(),
                "starts");
        for (int row = 0; row < data.size(); ++row)
            require(std::abs(line.times[row]) <= 1e100 &&
                        (row == line.starts[line.seriesOf(row)] || line.times[row] > line.times[row - 1]),
                    "times");
        return line;
    }

    std::shared_ptr<const Dataset> dataset(const std::string& prefix, const Json& json) const {
        const ColumnNames names = namesFrom(json);
        Dataset data{names, file_.grid<double>(prefix + "inputs", {}, count(names.inputs))};
        if (json.contains("test_rows")) {
            require(data.inputs.empty(), prefix + "inputs");
            data.images = images(prefix + "images", count(names.inputs));
            data.testRows = whole(json["test_rows"], data.size() + 1, "test_rows");
        }
        data.targets =
            file_.grid<double>(prefix + "targets", data.size(), data.hasTargets() ? count(names.targets) : 0);
        const Grid<int> labels = file_.grid<int>(prefix + "labels", data.size(), data.hasClasses() ? 1 : 0);
        for (const int label : labels.values())
            data.labels.push_back(whole(label, count(names.classes), "labels"));
        const auto finite = [](double value) { return std::abs(value) <= 1e100; };
        const auto finiteOrGap = [&](double value) { return finite(value) || std::isnan(value); };
        require(std::ranges::all_of(data.inputs.values(), finiteOrGap) &&
                    std::ranges::all_of(data.targets.values(), finite),
                "inputs");
        if (data.isSeries())
            data.timeline = timeline(prefix, data);
        return std::make_shared<Dataset>(std::move(data));
    }

    Workspace::SavedRun run(const std::string& prefix, const Json& json) const {
        constexpr int largest = limits::trainedSteps - 1;
        Workspace::SavedRun saved{json.at("name"),
                                  {},
                                  whole(json.at("colour"), largest, "colour"),
                                  json.at("active"),
                                  json.at("inherited"),
                                  whole(json.value("number", 0.0), largest, "number")};
        History& history = saved.history;
        history.snapshotStride = 1 + whole(json.at("strides").at(0).get<double>() - 1, largest + 1, "strides");
        history.metricsStride = 1 + whole(json.at("strides").at(1).get<double>() - 1, largest, "strides");

        const Grid<double> rows = file_.grid<double>(prefix + "snapshots", {}, Columns);
        require(rows.rows() > 0 && rows.rows() <= 10 * static_cast<int>(History::mostSnapshots), prefix + "snapshots");
        const auto experimentOf = [&](int row) {
            return experiments_[whole(rows(row, ExperimentIndex), count(experiments_), "experiments")];
        };
        const auto datasetOf = [&](int row) {
            return datasets_[whole(rows(row, DatasetIndex), count(datasets_), "datasets")];
        };
        const int last = rows.rows() - 1;
        Encoding encoding = encodingFrom(json.at("encoding"), experimentOf(last));
        encoding.holdout = pinnedHoldout({experimentOf(last), encoding, {}}, *datasetOf(last));
        const int parameters = Architecture(experimentOf(0)).parameterCount;
        const std::array values{file_.grid<float>(prefix + "weights", rows.rows(), parameters),
                                file_.grid<float>(prefix + "first_moment", rows.rows(), parameters),
                                file_.grid<float>(prefix + "second_moment", rows.rows(), parameters)};
        for (int row = 0; row < rows.rows(); ++row) {
            const auto vector = [&](int which) {
                return std::vector(values[which].row(row).begin(), values[which].row(row).end());
            };
            Snapshot snapshot{{experimentOf(row), encoding, vector(0)},
                              {whole(rows(row, Step), largest, "snapshots"),
                               whole(rows(row, AdamSteps), largest, "snapshots"), vector(1), vector(2)},
                              datasetOf(row),
                              rows(row, Seconds)};
            for (int i = 0; i < Columns - FirstScore; ++i)
                *scoresOf(snapshot)[i] = rows(row, FirstScore + i);
            const Experiment& experiment = snapshot.model.experiment;
            requireFit(encoding, experiment);
            fittedTo(*snapshot.dataset, experiment);
            require(Architecture(experiment).parameterCount == parameters &&
                        (row == 0 || snapshot.step() > history.snapshots.back()->step()),
                    "snapshots");
            history.snapshots.push_back(std::make_shared<const Snapshot>(std::move(snapshot)));
        }
        history.metrics = metricsIn(file_.grid<double>(prefix + "metrics", {}, metricsColumns));
        return saved;
    }

    TensorFile file_;
    std::vector<Experiment> experiments_;
    std::vector<std::shared_ptr<const Dataset>> datasets_;
};

} // namespace

Workspace readWorkspace(const Path& path, const Progress& progress) {
    return reading(path.string(), [&] {
        return Reader(readBytes(path, limits::workspaceBytes, progress.part(0, 0.5)), path, progress.part(0.5, 1))
            .workspace;
    });
}

void writeWorkspace(const Path& path, const Workspace& workspace, const Progress& progress) {
    const std::string bytes = Writer().serialize(workspace, path, progress.part(0, 0.5));
    if (bytes.size() > limits::workspaceBytes)
        throw JobError("The workspace would be larger than the limit of {} MB. Remove some runs.",
                       limits::workspaceBytes >> 20);
    writeAtomically(path, bytes, progress.part(0.5, 1));
}

} // namespace odescope
