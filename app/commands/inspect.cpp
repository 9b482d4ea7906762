#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/analysis/analysis_cache.h"
#include "core/analysis/fixed_points.h"
#include "core/analysis/model_analysis.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/workspace_file.h"

#include <fmt/format.h>

namespace odescope::commands {
namespace {

std::shared_ptr<const Dataset> dataFor(const InspectOptions& options, const Model& model) {
    if (!options.data.empty())
        return std::make_shared<Dataset>(readDataFor(options.data, model, Answers::Ignored).dataset);
    if (extensionOf(options.model) == ".odescope") {
        const Workspace workspace = readWorkspace(options.model);
        return workspace.runs[workspace.selected].history.snapshots.back()->dataset;
    }
    if (const DataSettings& data = model.experiment.data; data.generator == Generator::None && data.file.empty())
        throw InputError("The model names no data, so --data must give a table whose paths mark the region to search.");
    return std::make_shared<Dataset>(loadData({model.experiment, model}).dataset);
}

Message sliceNote(const Model& model, double depth) {
    const ModelSettings& settings = model.experiment.model;
    const std::array parts{settings.variance.kind == VarianceKind::None
                               ? Message()
                               : Message("The field varies with depth; this is the one at s = {:g}.", depth),
                           !settings.dataControl ? Message()
                           : taskOf(model.experiment).hasBase
                               ? Message("Each class has its own field; this is that of the first row's.")
                               : Message("Each input has its own field; this is that of the first row."),
                           settings.forcings == 0                 ? Message()
                           : model.encoding.forcings.mean.empty() ? Message("The forcings are held at 0.")
                                                                  : Message("The forcings are held at their means.")};
    return Message::joined(parts);
}

std::string jsonOf(const FixedPoint& point, ModelAnalysis& analysis) {
    const Encoding& encoding = analysis.model().encoding;
    Names eigenvalues;
    for (const std::complex<double> value : point.eigenvalues)
        eigenvalues.push_back(fmt::format("[{:.6g}, {:.6g}]", value.real() / encoding.time.scaleOf(0),
                                          value.imag() / encoding.time.scaleOf(0)));
    std::string json =
        fmt::format(R"("z": [{}], "eigenvalues": [{}], "kind": "{}", "near_data": {})", fmt::join(point.state, ", "),
                    fmt::join(eigenvalues, ", "), nameOf(point.kind).english(), point.visited);
    if (analysis.task().runsInTime) {
        Grid<float> state;
        state.append(point.state);
        const Grid<float> outputs = analysis.field().readout(state);
        std::vector<double> values;
        values.reserve(outputs.columns());
        for (int c = 0; c < outputs.columns(); ++c)
            values.push_back(encoding.inputs.decode(c, outputs(0, c)));
        json += fmt::format(R"(, "state": [{}])", fmt::join(values, ", "));
    }
    return "\n  {" + json + '}';
}

} // namespace

int inspect(const InspectOptions& options, const Common& common) {
    const auto model = std::make_shared<const Model>(openModel(options.model, common.assignments));
    if (model->experiment.model.takesImages())
        throw InputError("Only a dense field can be inspected, and this model's is convolutional.");
    ThreadPool pool;
    BatchSolver solver(pool);
    ModelAnalysis analysis(AnalysisCache().resultsFor(model, dataFor(options, *model)), solver, {});
    const Samples& shown = analysis.shown();
    if (shown.size() == 0)
        throw InputError("There are no rows whose paths could mark the region to search.");

    const double depth = options.depth.value_or(0);
    printNote(sliceNote(*model, depth));
    const FieldSlice slice{depth,
                           analysis.field().controlOf(shown.inputs.row(0), shown.labels.empty() ? 0 : shown.labels[0])};
    Names points;
    const std::vector<FixedPoint> found = fixedPoints(analysis.field(), slice, analysis.visitedStates(true), 1024);
    for (const FixedPoint& point : found)
        points.push_back(jsonOf(point, analysis));
    if (!std::ranges::all_of(found, &FixedPoint::visited))
        printNote(Message("No path comes near the points whose near_data is false, so their places and kinds are "
                          "guesses of the model."));
    printResult(fmt::format("{{\"depth\": {}, \"fixed_points\": [{}]}}\n", depth, fmt::join(points, ",")));
    return 0;
}

} // namespace odescope::commands
