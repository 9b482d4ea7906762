#include "core/config/limits.h"
#include "core/export/model_export.h"
#include "core/io/common/json.h"
#include "core/model/architecture.h"
#include "core/schema/setting.h"

#include <fmt/ranges.h>

#include <map>
#include <sstream>

namespace odescope {
namespace {

/// JSON's strings and lists are also Python's, so the user's names can never become code.
std::string literal(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string sizesOf(const Part& part) {
    std::vector<int> sizes;
    for (const Net::Layer& layer : part.net->layers()) {
        if (layer.kind == Net::LayerKind::Norm)
            continue;
        sizes.resize(std::max<size_t>(sizes.size(), 1), layer.inputs);
        sizes.push_back(layer.outputs);
    }
    return fmt::format("{}", sizes);
}

std::map<std::string, bool> featuresOf(const Model& model, const Architecture& parts) {
    const Experiment& experiment = model.experiment;
    const ModelSettings& settings = experiment.model;
    const auto is = [&](std::string_view key) { return std::pair(choiceName(experiment, key), true); };
    return {
        {"input_net", parts.input.exists()},
        {"keep_input", settings.augmentation.keepInput},
        {"start_net", parts.start.exists()},
        {"depth_net", parts.depth.exists()},
        {"output_net", parts.output.exists()},
        {"images", settings.takesImages()},
        {"higher_order", settings.order.degree > 1},
        {"data_control", settings.dataControl},
        {"mixed", settings.variance.kind == VarianceKind::Galerkin || settings.variance.kind == VarianceKind::Stacked},
        {"adaptive_solver", experiment.solver.adaptive()},
        {"kinetic", experiment.training.kinetic > 0},
        {"scaled_inputs", !model.encoding.inputs.mean.empty()},
        {"filled_inputs", !model.encoding.inputs.fill.empty()},
        {"clamped_inputs", !model.encoding.inputs.low.empty()},
        {"scaled_targets", !model.encoding.targets.mean.empty()},
        {"drawn_curve", !experiment.data.curve.empty()},
        {"forcings", settings.forcings > 0},
        {"scaled_forcings", !model.encoding.forcings.mean.empty()},
        {"classes", !model.encoding.names.classes.empty()},
        is("task"),
        is("model.depth_variance.kind"),
        is("model.depth_variance.basis")};
}

std::map<std::string, std::string> valuesOf(const Model& model, const Architecture& parts,
                                            const std::string& weightsFile) {
    const Experiment& experiment = model.experiment;
    const ModelSettings& settings = experiment.model;
    const Encoding& encoding = model.encoding;
    const std::string activation = choiceName(experiment, "model.field.activation");
    const Tableau& tableau = tableauOf(experiment.solver.method);
    const auto firstOf = [](const StageWeights& weights, int stages) {
        return std::vector(weights.begin(), weights.begin() + stages);
    };
    Points matrix;
    for (int stage = 0; stage < tableau.stages; ++stage)
        matrix.push_back(firstOf(tableau.a[stage], stage));
    std::map<std::string, std::string> values{
        {"WEIGHTS", literal(weightsFile)},
        {"COLUMNS", literal(encoding.names.inputs)},
        {"CLASSES", literal(encoding.names.classes)},
        {"ACTIVATION", (activation == "tanh" ? "torch." : "F.") + activation},
        {"INPUT_MEAN", literal(encoding.inputs.mean)},
        {"INPUT_SCALE", literal(encoding.inputs.scale)},
        {"INPUT_FILL", literal(encoding.inputs.fill)},
        {"INPUT_LOW", literal(encoding.inputs.low)},
        {"INPUT_HIGH", literal(encoding.inputs.high)},
        {"TARGET_MEAN", literal(encoding.targets.mean)},
        {"TARGET_SCALE", literal(encoding.targets.scale)},
        {"CURVE", literal(experiment.data.curve)},
        {"FORCINGS", literal(encoding.names.forcings)},
        {"FORCING_MEAN", literal(encoding.forcings.mean)},
        {"FORCING_SCALE", literal(encoding.forcings.scale)},
        {"TIME_ORIGIN", literal(encoding.time.decode(0, 0))},
        {"TIME_SCALE", literal(encoding.time.scaleOf(0))},
        {"BASE_MEANS",
         literal(settings.base.means.empty() ? Points(settings.outputs, std::vector<double>(settings.inputs))
                                             : settings.base.means)},
        {"BASE_STD", literal(settings.base.deviation)},
        {"CLASS_SHARES",
         literal(count(encoding.classShares) == settings.outputs && std::ranges::min(encoding.classShares) > 0
                     ? encoding.classShares
                     : std::vector(settings.outputs, 1.0))},
        {"SPAN", literal(settings.depth.span)},
        {"SEGMENTS", literal(settings.segments())},
        {"SETS", literal(parts.field.sets)},
        {"OUTPUTS", literal(settings.outputs)},
        {"POSITIONS", literal(settings.positionSize() * settings.pixels())},
        {"STATES", literal(parts.stateValues())},
        {"CHANNELS", literal(parts.stateSize)},
        {"HEIGHT", literal(settings.imageShape().height)},
        {"WIDTH", literal(settings.imageShape().width)},
        {"POOL", literal(poolSide)},
        {"LIFT", settings.takesImages() ? "Lift" : "Net"},
        {"FIELD", settings.takesImages() ? "Field" : "Net"},
        {"HEAD", settings.takesImages() ? "Head" : "Net"},
        {"ROWS", literal(parts.stateValues() + runningRowsOf(experiment).count)},
        {"HIGHER", literal(settings.higherOrderSize() * settings.pixels())},
        {"KINETIC", literal(experiment.training.kinetic)},
        // Adaptive solves are torchdiffeq's, by its method of that order.
        {"METHOD", literal(tableau.order <= 3 ? "bosh3" : "dopri5")},
        {"NODES", literal(firstOf(tableau.c, tableau.stages))},
        {"MATRIX", literal(matrix)},
        {"STAGE_WEIGHTS", literal(firstOf(tableau.b, tableau.stages))},
        {"RTOL", literal(experiment.solver.rtol)},
        {"ATOL", literal(experiment.solver.atol)},
        {"STEPS", literal(experiment.solver.steps)}};
    for (const Part* part : parts.parts())
        if (part->exists())
            values[fmt::format("{}_SIZES", part->name)] = sizesOf(*part);
    return values;
}

} // namespace

/// In the template, `#if feature`, `#if not feature`, `#else` and `#end` choose lines. `@NAME@` stands for a value,
/// and `@@` for the sign itself.
std::string pytorchSource(const Model& model, const std::string& weightsFile) {
    const Architecture parts(model.experiment);
    std::map<std::string, bool> features = featuresOf(model, parts);
    const std::map<std::string, std::string> values = valuesOf(model, parts, weightsFile);

    const std::string pattern = readText(":/module.py.in", limits::jsonBytes);
    // A task that the template does not name would get another's loss.
    if (pattern.find(fmt::format("#if {}\n", parts.task.name)) == std::string::npos)
        throw InputError("The task \"{}\" cannot be exported to PyTorch.", parts.task.name);

    std::string source;
    std::vector<bool> conditions;
    std::istringstream lines(pattern);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("#if ")) {
            conditions.push_back(features[line.substr(line.rfind(' ') + 1)] != line.starts_with("#if not "));
        } else if (line == "#else") {
            conditions.back().flip();
        } else if (line == "#end") {
            conditions.pop_back();
        } else if (std::ranges::count(conditions, false) == 0) {
            std::istringstream pieces(line);
            bool isName = false;
            for (std::string piece; std::getline(pieces, piece, '@'); isName = !isName)
                source += !isName ? piece : piece.empty() ? "@" : values.at(piece);
            source += '\n';
        }
    }
    return source;
}

} // namespace odescope
