#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/export/model_export.h"

namespace odescope::commands {

int exportTo(const ExportOptions& options, const Common& common) {
    requireApart(options.out, {options.model});
    exportModel(options.out, openModel(options.model, common.assignments, options.step));
    return 0;
}

} // namespace odescope::commands
