#include "tests/fuzz/parsers.h"

#include "core/base/thread_pool.h"
#include "core/io/images/image_set.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/metrics_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/safetensors.h"
#include "core/io/stores/training_files.h"
#include "core/io/stores/workspace_file.h"
#include "core/io/tables/numbers.h"
#include "core/model/architecture.h"
#include "core/schema/setting.h"
#include "core/train/batch_solver.h"
#include "tests/support/fixtures.h"
#include "tests/support/image_files.h"
#include "ui/controls/typeset.h"
#include "ui/document/arrangement_text.h"
#include "ui/figures/catalogue.h"
#include "ui/lessons/lesson.h"

#include <fstream>
#include <numeric>

namespace odescope::test {
namespace {

Path written(const Path& path, std::string_view bytes) {
    // Some file systems wait for the disk when a file is overwritten.
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

Names contentsOf(std::string_view folder, std::string_view inner = {}) {
    Names contents;
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath(folder)))
        if (inner.empty() || entry.is_directory())
            contents.push_back(contentOf(inner.empty() ? entry.path() : entry.path() / inner));
    std::ranges::sort(contents);
    return contents;
}

/// A safetensors file with a zero byte behind its header and no length before it, so that the header may change size.
std::string loosened(std::string bytes) {
    return bytes.insert(8 + *reinterpret_cast<const std::uint64_t*>(bytes.data()), 1, '\0').substr(8);
}

std::string tightened(std::string_view loose) {
    const std::uint64_t length = std::min(loose.find('\0'), loose.size());
    return std::string(reinterpret_cast<const char*>(&length), 8) + std::string(loose).erase(length, 1);
}

/// A small model takes one step on a few rows, and is written again.
void use(Model model, const Dataset& dataset) {
    if (model.weights.size() > 5000 || model.experiment.model.pixels() > 1000 ||
        model.experiment.model.stateSize() > 20)
        return;
    static ThreadPool pool(1);
    SolverSettings& solver = model.experiment.solver;
    solver.steps = solver.maxSteps = 1;
    std::vector<int> rows(std::min(dataset.size(), dataset.isSeries() ? 3 : 1));
    std::iota(rows.begin(), rows.end(), 0);
    BatchSolver(pool).solve(model, model.encoding.encode(dataset.pick(rows)), {.gradient = Gradient::OfLoss});
    serializeModel(model);
}

void useAlone(const Model& model) {
    const ModelSettings& settings = model.experiment.model;
    Dataset one{model.encoding.names, {1, settings.inputs}, {1, settings.outputs}, {0}};
    if (taskOf(model.experiment).runsInTime) {
        one.names.time = "t";
        one.timeline = {{0}, {0, 1}, {""}, {1, settings.forcings}};
    }
    if (settings.takesImages())
        one = stripedImages(1, settings.inputs, settings.imageShape(), 1);
    use(model, one);
}

Problem imageProblem() {
    const Dataset images = stripedImages(4, 1, {3, 5}, 2);
    return {createModel(experimentWith({"model.field.hidden=2", "model.augmentation.dims=1"}, usualImageExperiment()),
                        images),
            images};
}

void readTable(std::string_view bytes, const Path& folder) {
    const Path path = written(folder / "table.csv", bytes);
    const Source source = openSource(path.string(), {"model.field.hidden=2", "training.steps=2"});
    const Dataset dataset = loadData(source).dataset;
    const Model model = startingModel(source, dataset);
    use(model, readDataFor(path, model, Answers::Needed).dataset);
}

void readEquations(std::string_view bytes, const Path& /*folder*/) {
    DataSettings data{.generator = Generator::Equations, .samples = 2, .overTime = {.count = 1, .duration = 1e-3}};
    for (const QString& line : QString::fromUtf8(bytes).split(u'\n'))
        data.overTime.equations.push_back(line.toStdString());
    builtInData(data, 0);
}

void readSettings(std::string_view bytes, const Path& /*folder*/) {
    Experiment experiment{.task = Task::Classification, .model = {.inputs = 2, .outputs = 2}};
    if (bytes.starts_with('{'))
        experiment = parseExperiment(bytes, experiment);
    else
        applyAssignment(experiment, bytes);
    if (Architecture(experiment).parameterCount < 5000)
        useAlone({experiment, {}, initialWeights(experiment)});
}

Names workspaces(const Path& folder) {
    const Problem problem = imageProblem();
    Workspace pictures{.runs = {{}},
                       .views = arrangementText(defaultArrangement(problem.model.experiment)),
                       .origin = FileOrigin{"a.odescope", FileStamp{1, 2}}};
    pictures.runs[0].history.add(
        std::make_shared<const Snapshot>(Snapshot{problem.model, {}, std::make_shared<Dataset>(problem.dataset)}));
    writeWorkspace(folder / "seed.odescope", pictures);
    return {loosened(contentOf(sourcePath("tests/formats/version-1.odescope"))),
            loosened(contentOf(folder / "seed.odescope"))};
}

Names checkpoints(const Path& folder) {
    const Model model = readModel(sourcePath("tests/formats/0.2.0/model.safetensors"));
    writeCheckpoint(folder / "seed.safetensors", model, {{2, 2}, {{1}, {2}}});
    return {loosened(contentOf(folder / "seed.safetensors"))};
}

Parser imageParser(std::string_view name, const char* changed, const char* opened,
                   const std::function<Names(const Path&)>& seeds) {
    return {name,
            [=](std::string_view bytes, const Path& folder) {
                static const Dataset whole = imageProblem().dataset;
                written(folder / "images.idx", idxImages(whole));
                written(folder / "labels.idx", idxLabels(whole));
                if (std::filesystem::create_directories(folder / "pictures/class"))
                    writePictures(folder / "pictures", stripedImages(1, 3, {9, 7}, 1));
                written(folder / changed, bytes);
                importImages(folder / opened, {});
            },
            seeds};
}

Names pictures(const Path& folder) {
    Names files;
    for (const char* extension : {"png", "jpg"}) {
        writePictures(folder / "seeds", stripedImages(1, 3, {9, 7}, 1), extension);
        files.push_back(contentOf(folder / "seeds/0/000." += extension));
    }
    return files;
}

std::function<Names(const Path&)> given(const Names& seeds) {
    return [=](const Path&) { return seeds; };
}

std::vector<Parser> listParsers() {
    const Problem images = imageProblem();
    Names models = contentsOf("tests/cases", "model.safetensors");
    models.push_back(serializeModel(images.model));
    const Names tensorFiles{models.front(), models.back()};
    Names settings{"model.field.hidden=3,4", "data.curve=[[0,1],[2,3]]"};
    for (std::string& model : models) {
        settings.push_back(TensorFile::parse(model).text("experiment"));
        model = loosened(model);
    }

    return {{"table", readTable,
             given({"a,b,label\n1,2.5,x\n3,-4e2,y\n5,6,x\n", "a,k,y\n1,,2\nNA,u,#DIV/0!\n3,v,4.5\n-99999,u,1\n",
                    "Title\r\n\r\n\"\";\"a b\";kind;y\r\n1;1,5;u;1.234,5\r\n2;2,5;v;7\r\n", "1 2 0\n3 4 1\n",
                    std::string(reinterpret_cast<const char*>(u"\uFEFFx\ty\n1\t2\n3\t4\n"), 26)})},
            {"series", readTable,
             given({"id,t,x0,u0\na,0,1,2\na,1,,3\na,2.5,2,\nb,0,1,1\nb,1,3,2\n",
                    "date;v\n2020-01-01;1,5\n2020-01-02T06:00+01:00;2\n2020-01-05;0,5\n",
                    "Time (s)\tq\n13/01/2020\t1\n14/01/2020\t3\n02/02/2020\t2\n"})},
            {"equations", readEquations,
             given({"x'' = -k * sin(x) + u\nk = 1..2\nu = cos(2*t)\nx(0) = 0..1", "dy/dt = y**2 - \u03c0 # a note"})},
            {"settings", readSettings, given(settings)},
            {"tensors", [](auto bytes, auto& folder) { readModel(written(folder / "a.safetensors", bytes)); },
             given(tensorFiles)},
            {"model",
             [](auto bytes, auto& folder) { useAlone(readModel(written(folder / "a.safetensors", tightened(bytes)))); },
             given(models)},
            {"workspace",
             [](auto bytes, auto& folder) {
                 const Workspace workspace = readWorkspace(written(folder / "a.odescope", tightened(bytes)));
                 parseArrangement(workspace.views, "a.odescope");
                 for (const Workspace::SavedRun& run : workspace.runs)
                     use(run.history.snapshots.back()->model, *run.history.snapshots.back()->dataset);
             },
             workspaces},
            {"checkpoint",
             [](auto bytes, auto& folder) {
                 const Path path = written(folder / checkpointFileName, tightened(bytes));
                 readPast(path, readModel(path));
             },
             checkpoints},
            {"lesson", [](auto bytes, auto& folder) { readLesson(written(folder / "lesson.json", bytes)); },
             given(contentsOf("resources/lessons"))},
            {"text", [](auto bytes, auto&) { typesetProse(QString::fromUtf8(bytes), 12); },
             given({"A **bold** $z'(s)=f_{\\theta}^2(\\text{a b})$ and *more*.\n\n$$x^2$$ <b>"})},
            {"metrics", [](auto bytes, auto& folder) { readMetrics(written(folder / "metrics.csv", bytes)); },
             [](const Path& folder) {
                 writeMetrics(folder / "seed.csv",
                              {{1, 0.5, 0.01, {1, 0.5, 20}}, {2, 1, 0.01, {0.5, 1, 26}, {0.6, 1, 20}}});
                 return Names{contentOf(folder / "seed.csv")};
             }},
            imageParser("idx-images", "images.idx", "images.idx",
                        given({idxImages(images.dataset), gzipped(idxImages(images.dataset))})),
            imageParser("idx-labels", "labels.idx", "images.idx", given({idxLabels(images.dataset)})),
            imageParser("cifar", "batch.bin", "batch.bin", given({cifarBatch(stripedImages(2, 3, {32, 32}, 2))})),
            imageParser("picture", "pictures/class/a.png", "pictures", pictures)};
}

} // namespace

std::string withOtherValue(std::string text, Random& random) {
    static const Names extremes{"0",
                                "1",
                                "2",
                                "3",
                                "-1",
                                "0.5",
                                "17",
                                "256",
                                "4096",
                                "1e-320",
                                "1e38",
                                "1e308",
                                "2147483647",
                                "4294967296",
                                "9007199254740992",
                                "18446744073709551615",
                                "[]",
                                "[1]",
                                "[4096,4096]",
                                "[[1]]",
                                "{}",
                                "null",
                                "true",
                                "false"};
    const auto inWord = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '_';
    };
    for (int attempt = 0; attempt < 20 && !text.empty(); ++attempt) {
        const auto at = text.begin() + random.below(static_cast<int>(std::min(text.find('\0'), text.size())));
        const auto first = std::find_if_not(std::make_reverse_iterator(at), text.rend(), inWord).base();
        const auto last = std::find_if_not(at, text.end(), inWord);
        const std::string word(first, last);
        for (const Setting& setting : schema())
            if (std::ranges::count(setting.choices, word, &Choice::name) > 0)
                return text.replace(first, last, setting.choices[random.below(count(setting.choices))].name);
        if (isNumber(word) || word == "true" || word == "false")
            return text.replace(first, last, extremes[random.below(count(extremes))]);
    }
    return text;
}

const std::vector<Parser>& parsers() {
    static const std::vector<Parser> all = listParsers();
    return all;
}

} // namespace odescope::test
