#include "ui/figures/catalogue.h"

#include "core/base/errors.h"
#include "ui/figures/views/views.h"

#include <fmt/format.h>

namespace odescope {
namespace {

std::vector<ViewInfo> listViews() {
    const std::pair points{Layer::Points, Sketch::tr("Points")};
    const std::pair paths{Layer::Paths, Sketch::tr("Paths")};
    const std::pair probe{Layer::Probe, Sketch::tr("Probe")};
    const std::pair streamlines{Layer::Streamlines, Sketch::tr("Streamlines")};
    const std::pair boundary{Layer::Boundary, Sketch::tr("Boundary")};
    const std::pair pairs{Layer::Pairs, Sketch::tr("Pairs of flow matching")};
    const std::vector flowLayers{std::pair(Layer::Map, Sketch::tr("Speed, or density")),
                                 streamlines,
                                 paths,
                                 points,
                                 std::pair(Layer::Grid, Sketch::tr("Warped input grid")),
                                 boundary,
                                 probe,
                                 std::pair(Layer::FixedPoints, Sketch::tr("Fixed points")),
                                 std::pair(Layer::Nullclines, Sketch::tr("Nullclines")),
                                 std::pair(Layer::Divergence, Sketch::tr("Divergence")),
                                 std::pair(Layer::Stretch, Sketch::tr("Stretching")),
                                 std::pair(Layer::TrueField, Sketch::tr("True field of typed equations")),
                                 pairs};
    return {{ViewKind::Input,
             "input",
             Sketch::tr("Input space"),
             views::input,
             {{Layer::Map, Sketch::tr("Map")},
              boundary,
              points,
              {Layer::Samples, Sketch::tr("Samples of a density")},
              probe},
             AxesOf::Input},
            {ViewKind::Flow, "flow", Sketch::tr("Flow"), views::flow, flowLayers, AxesOf::State, true},
            {ViewKind::Depth,
             "depth",
             Sketch::tr("Paths along depth"),
             views::depth,
             {streamlines, paths, points, probe, pairs},
             AxesOf::OneStateEntry,
             true},
            {ViewKind::Space,
             "space",
             Sketch::tr("Space (3-D)"),
             views::space,
             {paths, points, boundary, probe, {Layer::DepthAxis, Sketch::tr("Depth as an axis")}},
             AxesOf::Nothing,
             true},
            {ViewKind::NfeMap, "nfe-map", Sketch::tr("NFE map"), views::nfeMap, {points, probe}, AxesOf::Input},
            {ViewKind::DepthMap, "depth-map", Sketch::tr("Depth map"), views::depthMap, {points, probe}, AxesOf::Input},
            {ViewKind::Weights, "weights", Sketch::tr("Weights θ(s)"), views::weights, {}},
            {ViewKind::Steps, "steps", Sketch::tr("Solver steps"), views::steps, {}},
            {ViewKind::Filmstrip, "filmstrip", Sketch::tr("Filmstrip"), views::flow, flowLayers, AxesOf::State},
            {ViewKind::Metrics, "metrics", Sketch::tr("Metrics"), nullptr, {}},
            {ViewKind::Check, "check", Sketch::tr("Is this a real flow?"), views::check, {}},
            {ViewKind::Readout, "readout", Sketch::tr("Is the flow doing the work?"), views::readout, {}},
            {ViewKind::Channels,
             "channels",
             Sketch::tr("Channels of an image"),
             views::channels,
             {},
             AxesOf::Nothing,
             true},
            {ViewKind::Confusion, "confusion", Sketch::tr("Confusion matrix"), views::confusion, {}},
            {ViewKind::Series,
             "series",
             Sketch::tr("Series in time"),
             views::series,
             {points, paths, {Layer::Forecast, Sketch::tr("Forecast")}},
             AxesOf::Variable,
             true},
            {ViewKind::Quality, "quality", Sketch::tr("Sample quality"), views::quality, {}}};
}

} // namespace

const std::vector<ViewInfo>& allViews() {
    static const std::vector<ViewInfo> views = listViews();
    return views;
}

const ViewInfo& viewInfo(ViewKind kind) {
    return allViews()[static_cast<size_t>(kind)];
}

ViewKind viewNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const ViewInfo& view : allViews()) {
        if (view.name == name)
            return view.kind;
        names.push_back(view.name);
    }
    throw InputError("There is no view \"{:.60}\". The views are {}.", name, fmt::join(names, ", "));
}

Arrangement defaultArrangement(const Experiment& experiment) {
    if (taskOf(experiment).runsInTime)
        return {{{ViewKind::Series}, {ViewKind::Flow}}, {{ViewKind::Metrics}}};
    if (experiment.model.takesImages())
        return {{{ViewKind::Input}, {ViewKind::Channels}, {ViewKind::Flow}},
                {{ViewKind::Metrics}, {ViewKind::Confusion}}};
    return {{{ViewKind::Input}, {experiment.model.inputs == 1 ? ViewKind::Depth : ViewKind::Flow}},
            {{ViewKind::Metrics}}};
}

} // namespace odescope
