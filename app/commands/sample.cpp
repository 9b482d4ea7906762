#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/export/sample_export.h"

#include <fmt/format.h>

namespace odescope::commands {
namespace {

int classNamed(const Model& model, const std::string& name) {
    const Names& classes = model.encoding.names.classes;
    if (!model.experiment.model.isConditional() && !(classes.size() == 1 && classes[0] == name))
        throw InputError("This model has one density for all its rows, so --class cannot choose among them. Train it "
                         "with model.data_control=true.");
    const auto found = std::ranges::find(classes, name);
    if (found == classes.end())
        throw InputError("There is no class \"{:.60}\". The classes are: {:.300}.", name,
                         fmt::to_string(fmt::join(classes, ", ")));
    return static_cast<int>(found - classes.begin());
}

} // namespace

int sample(const SampleOptions& options, const Common& common) {
    const Model model = openModel(options.model, common.assignments);
    writeSamples(model,
                 {options.count, options.seed.value_or(model.experiment.seed),
                  options.label ? std::optional(classNamed(model, *options.label)) : std::nullopt},
                 [](std::string_view text) { printResult(text); });
    return 0;
}

} // namespace odescope::commands
