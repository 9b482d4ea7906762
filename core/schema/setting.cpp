#include "core/schema/setting.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/config/limits.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>

namespace odescope {
namespace {

int editDistance(std::string_view a, std::string_view b) {
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : a) {
        int diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
            const int best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row.back();
}

/// The offending value as text, if there is one.
std::optional<std::string> violation(const Setting& setting, const SettingValue& value) {
    const auto outside = [&](double number) { return !(number >= setting.minimum && number <= setting.maximum); };
    switch (setting.kind) {
    case SettingKind::Integer:
        if (const auto number = std::get<std::int64_t>(value); outside(static_cast<double>(number)))
            return fmt::to_string(number);
        break;
    case SettingKind::Number:
        if (outside(std::get<double>(value)))
            return fmt::to_string(std::get<double>(value));
        break;
    case SettingKind::Choice:
        if (const auto& name = std::get<std::string>(value);
            std::ranges::find(setting.choices, name, &Choice::name) == setting.choices.end())
            return fmt::format("\"{:.60}\"", name);
        break;
    case SettingKind::WidthList:
        if (const auto& widths = std::get<Widths>(value);
            count(widths) > limits::layers || std::ranges::any_of(widths, outside))
            return fmt::format("[{:.60}]", fmt::to_string(fmt::join(widths, ", ")));
        break;
    case SettingKind::PointList:
    case SettingKind::Curve: {
        const auto& points = std::get<Points>(value);
        for (const std::vector<double>& point : points)
            if (point.empty() || point.size() != points.front().size() || std::ranges::any_of(point, outside))
                return fmt::format("[…, [{:.60}], …]", fmt::to_string(fmt::join(point, ", ")));
        if (setting.kind == SettingKind::Curve && points.size() == 1)
            return fmt::format("[[{:.60}]]", fmt::to_string(fmt::join(points[0], ", ")));
        break;
    }
    default:
        break;
    }
    return std::nullopt;
}

struct Wording {
    Message rule;
    Message complaint;
};

Wording wordingOf(const Setting& setting, std::string_view value) {
    const std::string_view key = setting.key;
    const double low = setting.minimum;
    const double high = setting.maximum;
    switch (setting.kind) {
    case SettingKind::Flag:
        return {Message("true or false"), Message("{} is {}, but must be true or false.", key, value)};
    case SettingKind::Integer:
        return {Message("a whole number from {:.0f} to {:.0f}", low, high),
                Message("{} is {}, but must be a whole number from {:.0f} to {:.0f}.", key, value, low, high)};
    case SettingKind::Number:
        return {Message("a number from {:g} to {:g}", low, high),
                Message("{} is {}, but must be a number from {:g} to {:g}.", key, value, low, high)};
    case SettingKind::Choice: {
        std::vector<std::string_view> names;
        for (const Choice& choice : setting.choices)
            names.push_back(choice.name);
        const std::string list = fmt::to_string(fmt::join(names, ", "));
        return {Message("one of {}", list), Message("{} is {}, but must be one of {}.", key, value, list)};
    }
    case SettingKind::Text:
        return {Message("text"), Message("{} is {}, but must be text.", key, value)};
    case SettingKind::WidthList:
        return {Message("a list of up to {} widths from {:.0f} to {:.0f}", limits::layers, low, high),
                Message("{} is {}, but must be a list of up to {} widths from {:.0f} to {:.0f}.", key, value,
                        limits::layers, low, high)};
    case SettingKind::NameList:
        return {Message("a text or a list of them"),
                Message("{} is {}, but must be a text or a list of them.", key, value)};
    case SettingKind::PointList:
        return {Message("a list of points of equal length, within ±{:g}", high),
                Message("{} is {}, but must be a list of points of equal length, within ±{:g}.", key, value, high)};
    case SettingKind::Curve:
        return {Message("circle, or a list of two or more points of equal length, within ±{:g}", high),
                Message("{} is {}, but must be circle, or a list of two or more points of equal length, within ±{:g}.",
                        key, value, high)};
    }
    return {};
}

} // namespace

void Setting::set(Experiment& experiment, const SettingValue& value) const {
    // People write AdamW, ReLU and RK4.
    for (const Choice& choice : choices)
        if (const auto& name = std::get<std::string>(value);
            name.size() == choice.name.size() && editDistance(name, choice.name) == 0) {
            store(experiment, std::string(choice.name));
            return;
        }
    if (const auto text = violation(*this, value))
        throw InputError(complaintAbout(*text));
    store(experiment, value);
}

Message Setting::rule() const {
    return wordingOf(*this, {}).rule;
}

Message Setting::complaintAbout(std::string_view value) const {
    return wordingOf(*this, value).complaint;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string_view start = word.substr(0, 100);
    return *std::ranges::min_element(candidates, {}, [&](std::string_view name) { return editDistance(start, name); });
}

const Setting& settingFor(std::string_view key) {
    if (const auto found = std::ranges::find(schema(), key, &Setting::key); found != schema().end())
        return *found;

    // A right name under the wrong heading is a likelier slip than many wrong letters.
    std::vector<std::string_view> all;
    std::vector<std::string_view> related;
    const std::string ending = fmt::format(".{}", key.substr(key.rfind('.') + 1));
    const std::string heading = fmt::format("{}.", key);
    for (const Setting& setting : schema()) {
        all.push_back(setting.key);
        if (setting.key.ends_with(ending) || setting.key.find(heading) != std::string_view::npos)
            related.push_back(setting.key);
    }
    std::string_view guess = nearest(key, all);
    if (!related.empty() && editDistance(key.substr(0, 100), guess) > 2)
        guess = related.front().find(heading) != std::string_view::npos ? related.front() : nearest(key, related);
    throw InputError("There is no setting \"{:.100}\". Did you mean \"{}\"?", key, guess);
}

const Setting* firstDifference(const Experiment& a, const Experiment& b, Effect least) {
    // Two settings have a short way to say the same.
    const auto speltOut = [](Experiment experiment) {
        ModelSettings& model = experiment.model;
        model.order.dims = model.order.dims == model.positionSize() ? 0 : model.order.dims;
        model.imageSize = {model.imageShape().height, model.imageShape().width};
        return experiment;
    };
    const auto found =
        std::ranges::find_if(schema(), [&, first = speltOut(a), second = speltOut(b)](const Setting& setting) {
            return setting.effect >= least && setting.applies.holds(a) && setting.get(first) != setting.get(second);
        });
    return found == schema().end() ? nullptr : &*found;
}

std::string choiceName(const Experiment& experiment, std::string_view key) {
    return std::get<std::string>(settingFor(key).get(experiment));
}

} // namespace odescope
