#include "ui/document/view_json.h"

#include "core/config/limits.h"
#include "core/schema/setting.h"
#include "ui/figures/catalogue.h"

namespace odescope {
namespace {

/// In the order of their bits and values.
constexpr std::array<std::string_view, 16> layerNames{
    "map",        "streamlines",  "paths",      "points",     "grid",    "boundary",   "probe",    "samples",
    "depth-axis", "fixed-points", "nullclines", "divergence", "stretch", "true-field", "forecast", "pairs"};
constexpr std::array<std::string_view, 3> axisNames{"step", "time", "nfe"};

int indexOf(const std::string& name, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw InputError("\"{:.60}\" is not known here. Did you mean \"{}\"?", name, nearest(name, names));
    return static_cast<int>(found - names.begin());
}

Json toJson(const ViewOptions& options) {
    const ViewOptions usual;
    Json json{{"view", viewInfo(options.kind).name}};
    for (unsigned bit = 0; bit < layerNames.size(); ++bit)
        if (const auto layer = static_cast<Layer>(1U << bit); options.shows(layer) != usual.shows(layer))
            json[options.shows(layer) ? "show" : "hide"].push_back(layerNames[bit]);
    if (options.axes != usual.axes)
        json["axes"] = options.axes;
    if (options.yaw != usual.yaw || options.pitch != usual.pitch)
        json["turn"] = {options.yaw, options.pitch};
    if (options.metricsAxis != usual.metricsAxis)
        json["against"] = axisNames[static_cast<int>(options.metricsAxis)];
    for (const auto& [group, box] : options.windows)
        json["windows"].push_back({group, box.low, box.high});
    return json.size() == 1 ? json["view"] : json;
}

ViewOptions optionsFrom(const Json& json) {
    if (json.is_string())
        return {viewNamed(json.get<std::string>())};
    requireKeys(json, {"view", "show", "hide", "axes", "turn", "against", "windows"});
    ViewOptions options{viewNamed(json.at("view").get<std::string>())};
    for (const bool hides : {false, true})
        for (const std::string& name : json.value(hides ? "hide" : "show", Names{}))
            options.hidden.setFlag(static_cast<Layer>(1 << indexOf(name, layerNames)), hides);
    for (int axis = 0; json.contains("axes") && axis < 2; ++axis)
        options.axes[axis] =
            static_cast<int>(wholeNumber(json["axes"].at(axis), ViewOptions::principalAxis, limits::stateSize));
    std::tie(options.yaw, options.pitch) = json.value("turn", std::pair(options.yaw, options.pitch));
    options.metricsAxis = static_cast<MetricsAxis>(indexOf(json.value("against", "step"), axisNames));
    for (const Json& window : json.value("windows", Json::array())) {
        const Box box{window.at(1), window.at(2)};
        if (!(box.size(0) > 0 && box.size(1) > 0 && box.size(0) + box.size(1) < 1e200))
            throw InputError("A view's window has no area.");
        options.windows[static_cast<int>(wholeNumber(window.at(0), 0, std::numeric_limits<int>::max()))] = box;
    }
    return options;
}

} // namespace

void requireKeys(const Json& object, std::initializer_list<std::string_view> known) {
    if (!object.is_object())
        throw InputError("{:.60} stands where an object with keys such as \"{}\" is needed.", object.dump(),
                         *known.begin());
    for (const auto& item : object.items())
        indexOf(item.key(), known);
}

Json toJson(const Arrangement& arrangement) {
    Json rows = Json::array();
    for (const std::vector<ViewOptions>& row : arrangement) {
        Json& views = rows.emplace_back(Json::array());
        for (const ViewOptions& options : row)
            views.push_back(toJson(options));
    }
    return rows;
}

Arrangement arrangementFrom(const Json& json) {
    const auto isList = [](const Json& list, size_t most) {
        return list.is_array() && !list.empty() && list.size() <= most;
    };
    if (!isList(json, mostPaneRows) ||
        !std::all_of(json.begin(), json.end(), [&](const Json& row) { return isList(row, mostPanesAcross); }))
        throw InputError("The views must be a list of 1 to {} rows, each a list of 1 to {} views.", mostPaneRows,
                         mostPanesAcross);
    Arrangement arrangement;
    for (const Json& row : json) {
        arrangement.emplace_back();
        for (const Json& view : row)
            arrangement.back().push_back(optionsFrom(view));
    }
    return arrangement;
}

} // namespace odescope
