#include "core/io/stores/experiment_file.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"

#include <QDir>

namespace odescope {

Experiment parseExperiment(std::string_view text, Experiment base) {
    applyJson(parseJson(text), base);
    return base;
}

std::string experimentText(const Experiment& experiment) {
    return toJson(experiment).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

SettingKeys applyAssignment(Experiment& experiment, std::string_view assignment) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw InputError("--set needs KEY=VALUE, but got \"{:.100}\".", assignment);
    const std::string key(assignment.substr(0, equals));
    std::string text(assignment.substr(equals + 1));
    const bool isList = text.starts_with('[');
    const SettingKind kind = text.starts_with('{') ? SettingKind::Flag : settingFor(key).kind;
    if (kind == SettingKind::WidthList && !isList)
        text = '[' + text + ']';
    const bool plain =
        (kind == SettingKind::Text || (kind == SettingKind::NameList && !isList)) && !text.starts_with('"');
    return applyJson({{key, !plain && Json::accept(text) ? parseJson(text) : Json(text)}}, experiment);
}

Experiment loadedFrom(const Path& path, Experiment experiment) {
    std::error_code ignored;
    const Path file = std::filesystem::is_symlink(path, ignored) ? std::filesystem::canonical(path, ignored) : path;
    if (!experiment.data.file.empty())
        experiment.data.file = (file.parent_path() / experiment.data.file).string();
    return experiment;
}

Experiment storedAt(const Path& path, Experiment experiment) {
    if (!experiment.data.file.empty()) {
        const Path file = std::filesystem::absolute(experiment.data.file);
        std::error_code ignored;
        const Path relative = std::filesystem::relative(file, std::filesystem::absolute(path).parent_path(), ignored);
        experiment.data.file = (relative.empty() ? file.filename() : relative).generic_string();
    }
    return experiment;
}

Experiment readExperiment(const Path& path, SettingKeys* named) {
    return reading(path.string(), [&] {
        Experiment experiment;
        const SettingKeys keys = applyJson(parseJson(readText(path, limits::jsonBytes)), experiment);
        if (named)
            *named = keys;
        return loadedFrom(path, experiment);
    });
}

void writeExperiment(const Path& path, const Experiment& experiment) {
    writeAtomically(path, experimentText(storedAt(path, experiment)));
}

Names presetNames() {
    Names names;
    for (const QFileInfo& file : QDir(QStringLiteral(":/presets")).entryInfoList())
        names.push_back(file.completeBaseName().toStdString());
    std::ranges::sort(names);
    return names;
}

std::optional<Experiment> findPreset(std::string_view name, SettingKeys* named) {
    if (std::ranges::count(presetNames(), name) == 0)
        return std::nullopt;
    return readExperiment(fmt::format(":/presets/{}.json", name), named);
}

Experiment usualImageExperiment() {
    Experiment experiment = *findPreset("fashion-input-layer");
    experiment.description.clear();
    experiment.data = {};
    return experiment;
}

} // namespace odescope
