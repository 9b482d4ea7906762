#include "core/schema/strategies.h"

#include "core/base/errors.h"
#include "core/tasks/task.h"

#include <fmt/format.h>

namespace odescope {
namespace {

struct Strategy {
    std::string_view name;
    void (*apply)(ModelSettings& plain);
};

/// As in the paper, an image's second order has as many channels as the augmented states, and half are velocities.
void raiseOrder(ModelSettings& model) {
    model.order.degree = 2;
    if (!model.takesImages())
        return;
    model.augmentation.kind = AugmentationKind::Zero;
    model.augmentation.dims = std::max(0, (model.inputs + model.augmentation.dims) / 2 - model.inputs);
}

constexpr std::array<Strategy, 9> strategies{
    {{"plain", [](ModelSettings&) {}},
     {"zero", [](ModelSettings& m) { m.augmentation.kind = AugmentationKind::Zero; }},
     {"input-layer", [](ModelSettings& m) { m.augmentation.kind = AugmentationKind::InputLayer; }},
     {"second-order", raiseOrder},
     {"data-control", [](ModelSettings& m) { m.dataControl = true; }},
     {"adaptive-depth", [](ModelSettings& m) { m.depth.kind = DepthKind::Adaptive; }},
     {"concat", [](ModelSettings& m) { m.variance.kind = VarianceKind::Concat; }},
     {"galerkin", [](ModelSettings& m) { m.variance.kind = VarianceKind::Galerkin; }},
     {"stacked", [](ModelSettings& m) { m.variance.kind = VarianceKind::Stacked; }}}};

} // namespace

Names strategyNames() {
    Names names;
    for (const Strategy& strategy : strategies)
        names.emplace_back(strategy.name);
    return names;
}

Experiment withStrategy(Experiment experiment, std::string_view name) {
    const auto* const found = std::ranges::find(strategies, name, &Strategy::name);
    if (found == strategies.end())
        throw InputError("There is no strategy \"{:.60}\". They are {}.", name, fmt::join(strategyNames(), ", "));
    ModelSettings& model = experiment.model;
    // An image keeps the channels of its whole state, velocities included.
    if (model.takesImages())
        model.augmentation.dims = (model.inputs + model.augmentation.dims) * model.order.degree - model.inputs;
    model.augmentation.kind = AugmentationKind::None;
    model.order.degree = 1;
    model.variance.kind = VarianceKind::None;
    model.dataControl = false;
    model.depth.kind = DepthKind::Fixed;
    found->apply(model);
    return experiment;
}

Names usualFourStrategies() {
    return {"plain", "zero", "input-layer", "second-order"};
}

Names usualStrategies(const Experiment& experiment) {
    // A density can have no larger state than its data.
    if (matchesFlow(experiment))
        return {"concat", "galerkin", "stacked"};
    if (taskOf(experiment).hasBase)
        return {"plain", "data-control", "concat"};
    Names names = usualFourStrategies();
    if (!experiment.model.takesImages())
        names.emplace_back("data-control");
    return names;
}

} // namespace odescope
