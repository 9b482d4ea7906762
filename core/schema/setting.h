#pragma once

#include "core/config/experiment.h"

#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <variant>

namespace odescope {

/// The value of a setting. Its kind decides the alternative: bool for Flag, std::int64_t for Integer, double for
/// Number, std::string for Text and for the name of a Choice, and Points for both PointList and Curve.
using SettingValue = std::variant<bool, std::int64_t, double, std::string, Widths, Names, Points>;

enum class SettingKind { Flag, Integer, Number, Choice, Text, WidthList, NameList, PointList, Curve };

/// What a change of a setting does to a model that has trained. The values ascend in severity.
enum class Effect {
    Live,    ///< it trains on
    NewData, ///< it trains on, on data that is made anew
    NewRun,  ///< its weights still have their meaning, but a run in the window starts afresh
    NewModel ///< its weights were made for the old value
};

/// One value of a setting of the kind Choice. `name` is what files and the command line use.
struct Choice {
    std::string_view name;
    Message label;
    Message help;
};

/// When a setting matters; at other times it is ignored.
struct Condition {
    Message text;
    bool (*holds)(const Experiment&) = [](const Experiment&) { return true; };
};

/// One key of an experiment. The JSON reader, `--set`, the forms and the reference page are all made from these.
struct Setting {
    std::string_view key; ///< a dotted path, such as `training.learning_rate`
    Message label;
    Message help;
    SettingKind kind = SettingKind::Flag;
    /// The allowed range, with both ends. In a list of widths or points it holds for each number.
    double minimum = 0;
    double maximum = 0;
    std::vector<Choice> choices;
    Effect effect = Effect::NewModel;
    Condition applies;
    /// Experiments name it only where it differs from its default. A study finds its runs by their text, which a new
    /// key must therefore leave as it was.
    bool quiet = false;
    /// Reads the value, with a default that depends on other settings resolved.
    std::function<SettingValue(const Experiment&)> get;
    /// Writes the value without any check. Prefer set().
    std::function<void(Experiment&, const SettingValue&)> store;

    /// Checks the value and stores it. A choice may be in any letter case. Throws InputError, naming the key, the value
    /// and the rule, if the value is not allowed. `value` must hold the alternative for `kind`, or
    /// std::bad_variant_access is thrown.
    void set(Experiment& experiment, const SettingValue& value) const;
    /// The allowed values in words, such as "a whole number from 1 to 8".
    Message rule() const;
    /// That `value`, as the user wrote it, is not allowed, and what is.
    Message complaintAbout(std::string_view value) const;
};

/// Keys of the schema, which last as long as the program.
using SettingKeys = std::set<std::string_view>;

/// All settings. They last as long as the program, and any thread may read them.
std::span<const Setting> schema();

/// The entry of schema() with this key. Throws InputError with the nearest key if there is no such setting.
const Setting& settingFor(std::string_view key);

/// The first setting that tells the two apart and has at least this effect; null if there is none. Settings that do not
/// apply to `a` are not compared. With Effect::NewModel, null means that weights made for one can be used under the
/// other.
const Setting* firstDifference(const Experiment& a, const Experiment& b, Effect least);

/// The name that files and the command line use for the chosen value. `key` must be that of a Choice.
std::string choiceName(const Experiment& experiment, std::string_view key);

/// The candidate that takes the fewest edits to reach, whatever the letter case. There must be at least one. The result
/// views the same text as that candidate.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

} // namespace odescope
