#pragma once

#include "core/config/experiment.h"

#include <functional>
#include <span>
#include <string_view>
#include <variant>

namespace odescope {

/// A choice is held by its name.
using SettingValue = std::variant<bool, std::int64_t, double, std::string, Widths, Names, Points>;

enum class SettingKind { Flag, Integer, Number, Choice, Text, WidthList, NameList, PointList, Curve };

/// What a change does to a run in progress.
enum class Effect { Live, NewRun, NewData };

struct Choice {
    std::string_view name;
    std::string_view label;
    std::string_view help;
};

/// When a setting matters; at other times it is ignored.
struct Condition {
    std::string_view text;
    bool (*holds)(const Experiment&) = [](const Experiment&) { return true; };
};

/// One key of an experiment. The JSON reader, `--set`, the forms and the reference page are all made from these.
struct Setting {
    std::string_view key;
    std::string_view label;
    std::string_view help;
    SettingKind kind = SettingKind::Flag;
    double minimum = 0;
    double maximum = 0;
    std::vector<Choice> choices;
    Effect effect = Effect::NewRun;
    Condition applies;
    std::function<SettingValue(const Experiment&)> get;
    std::function<void(Experiment&, const SettingValue&)> store;

    /// Throws InputError, naming the key, the value and the rule, if the value is not allowed.
    void set(Experiment& experiment, const SettingValue& value) const;
    /// The allowed values in words, such as "a whole number from 1 to 8".
    std::string rule() const;
};

std::span<const Setting> schema();

/// Throws InputError with the nearest key if there is no such setting.
const Setting& settingFor(std::string_view key);

/// The name that files and the command line use for the chosen value.
std::string choiceName(const Experiment& experiment, std::string_view key);

/// The candidate that takes the fewest edits to reach, whatever the letter case.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

} // namespace odescope
