#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/io/common/words.h"
#include "core/schema/setting.h"

#include <fmt/ranges.h>

namespace odescope::commands {
namespace {

std::string defaultOf(const Setting& setting) {
    if (setting.kind == SettingKind::Curve)
        return "`circle`";
    if (setting.key == "data.noise" || setting.key == "data.standardize")
        return "see right";
    const std::string text = std::visit([](const auto& value) { return fmt::format("{}", value); }, setting.get({}));
    return text.empty() ? text : fmt::format("`{}`", text);
}

std::string meaningOf(const Setting& setting) {
    std::string text = inWords(setting.help);
    for (const Choice& choice : setting.choices)
        text += fmt::format("<br>`{}`: {}", choice.name, inWords(choice.help));
    return text;
}

} // namespace

int settings() {
    std::string page = "# Settings\n\n"
                       "An experiment is a JSON object with these keys; each dot is one level of nesting. A key that "
                       "is left out has its default, and one that does not apply is ignored. On the command line, "
                       "`--set model.order.degree=2` sets one key.\n\n"
                       "This page is the output of `odescope settings`.\n";
    for (const std::string_view section : {"", "model", "solver", "training", "data"}) {
        page += fmt::format("\n## {}\n\n| Key | Default | Values | Applies to | Meaning |\n|---|---|---|---|---|\n",
                            section.empty() ? "Top level" : fmt::format("`{}`", section));
        for (const Setting& setting : schema()) {
            const size_t dot = setting.key.find('.');
            if (setting.key.substr(0, dot == std::string_view::npos ? 0 : dot) == section)
                page += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.key, defaultOf(setting),
                                    inWords(setting.rule()), inWords(setting.applies.text), meaningOf(setting));
        }
    }
    printResult(page);
    return 0;
}

} // namespace odescope::commands
