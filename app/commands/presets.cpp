#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/io/stores/experiment_file.h"

#include <fmt/core.h>

namespace odescope::commands {

int presets() {
    for (const std::string& name : presetNames())
        printResult(fmt::format("{:<28}{}\n", name, findPreset(name)->description));
    return 0;
}

} // namespace odescope::commands
