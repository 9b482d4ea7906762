#include "core/io/common/json.h"

#include "core/config/limits.h"

#include <set>

namespace odescope {
namespace {

bool isWhole(const Json& value) {
    return value.is_number() && std::abs(value.get<double>()) <= 0x1p53 &&
           std::trunc(value.get<double>()) == value.get<double>();
}

template <class Predicate>
bool isListOf(const Json& value, const Predicate& fits) {
    return value.is_array() && std::all_of(value.begin(), value.end(), fits);
}

std::optional<SettingValue> typedValue(const Setting& setting, const Json& value) {
    const auto isWidth = [](const Json& item) { return isWhole(item) && std::abs(item.get<double>()) < 2e9; };
    const auto isPoint = [](const Json& item) { return isListOf(item, std::mem_fn(&Json::is_number)); };
    const auto as = [&]<class T>(bool fits, T) {
        return fits ? std::optional<SettingValue>(value.get<T>()) : std::nullopt;
    };
    switch (setting.kind) {
    case SettingKind::Flag:
        return as(value.is_boolean(), bool{});
    case SettingKind::Integer:
        return as(isWhole(value), std::int64_t{});
    case SettingKind::Number:
        return as(value.is_number(), double{});
    case SettingKind::Choice:
        return value.is_boolean() ? SettingValue(value.dump()) : as(value.is_string(), std::string{});
    case SettingKind::Text:
        return as(value.is_string(), std::string{});
    case SettingKind::WidthList:
        return as(isListOf(value, isWidth), Widths{});
    case SettingKind::NameList:
        if (value.is_string())
            return Names{value.get<std::string>()};
        return as(isListOf(value, std::mem_fn(&Json::is_string)), Names{});
    case SettingKind::Curve:
    case SettingKind::PointList:
        if (value.is_null() || value == (setting.kind == SettingKind::Curve ? "circle" : "none"))
            return Points{};
        return as(isListOf(value, isPoint), Points{});
    }
    return std::nullopt;
}

void applyAt(const std::string& key, const Json& value, Experiment& experiment, SettingKeys& named) {
    const bool isHeading =
        std::ranges::any_of(schema(), [&](const Setting& s) { return s.key.starts_with(key + '.'); });
    if (value.is_object() && (isHeading || (!value.empty() && std::ranges::count(schema(), key, &Setting::key) == 0))) {
        for (const auto& item : value.items())
            applyAt(key + '.' + item.key(), item.value(), experiment, named);
        return;
    }
    const Setting& setting = settingFor(key);
    const std::optional<SettingValue> typed = typedValue(setting, value);
    if (!typed)
        throw InputError(
            setting.complaintAbout(fmt::format("{:.60}", value.dump(-1, ' ', false, Json::error_handler_t::replace))));
    setting.set(experiment, *typed);
    named.insert(setting.key);
}

} // namespace

Json parseJson(std::string_view text) {
    std::vector<std::set<std::string>> keys;
    const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > limits::jsonNesting)
            throw InputError("The JSON is nested more than {} deep.", limits::jsonNesting);
        if (event == Json::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Json::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
            throw InputError("The key \"{:.60}\" is given twice.", parsed.get<std::string>());
        return true;
    };
    try {
        return Json::parse(text, check, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError("This is not valid JSON: {:.200}.", message.substr(message.find(' ') + 1));
    }
}

std::int64_t wholeNumber(const Json& value, std::int64_t least, std::int64_t most) {
    if (!isWhole(value) || value.get<std::int64_t>() < least || value.get<std::int64_t>() > most)
        throw InputError("{:.60} stands where a whole number from {} to {} is needed.", value.dump(), least, most);
    return value.get<std::int64_t>();
}

Json toJson(const Experiment& experiment, bool complete) {
    Json json = Json::object();
    for (const Setting& setting : schema()) {
        if (setting.quiet && !complete && setting.get(experiment) == setting.get({}))
            continue;
        Json value = std::visit([](const auto& held) { return Json(held); }, setting.get(experiment));
        if (setting.kind == SettingKind::Curve && value.empty())
            value = "circle";
        // Unset names and paths are left out, so that `file` and `generator` never seem to stand together.
        const bool names = setting.kind == SettingKind::NameList;
        if ((setting.kind == SettingKind::Text && value.get<std::string>().empty()) || (names && value.empty()) ||
            (setting.key == "data.generator" && experiment.data.generator == Generator::None) ||
            (setting.key == "model.image_size" && value.empty()))
            continue;
        std::string pointer = fmt::format("/{}", setting.key);
        std::ranges::replace(pointer, '.', '/');
        json[Json::json_pointer(pointer)] = names && value.size() == 1 ? value[0] : value;
    }
    return json;
}

SettingKeys applyJson(const Json& json, Experiment& experiment) {
    if (!json.is_object())
        throw InputError("An experiment must be a JSON object.");
    const DataSettings before = experiment.data;
    SettingKeys named;
    for (const auto& item : json.items())
        applyAt(item.key(), item.value(), experiment, named);

    // The source that was named last replaces the other.
    DataSettings& data = experiment.data;
    if (named.contains("data.equations") && !named.contains("data.generator") && !named.contains("data.file"))
        data.generator = Generator::Equations;
    if (data.generator == Generator::None || data.file.empty())
        return named;
    if (data.generator != before.generator && data.file != before.file)
        throw InputError("Set either data.generator or data.file, not both.");
    if (data.file != before.file)
        data.generator = Generator::None;
    else
        data.file.clear();
    return named;
}

} // namespace odescope
