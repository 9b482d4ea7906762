#pragma once

#include "core/io/files.h"
#include "ui/document/setup.h"
#include "ui/figures/stage.h"
#include "ui/figures/view_options.h"

namespace odescope {

/// Everything that the window holds, as plain values.
struct Workspace {
    struct SavedRun {
        QString name;
        History history; ///< its last snapshot has the run's present setup
        int colour = 0;
        bool active = true;
        bool inherited = false;
    };

    std::vector<SavedRun> runs;
    int selected = 0; ///< an index into `runs`
    double depth = 1;
    std::optional<Probe> probe;
    Arrangement arrangement;
};

/// Throws InputError, naming the file and the cause.
Workspace readWorkspace(const Path& path);
void writeWorkspace(const Path& path, const Workspace& workspace);

/// An experiment file from which `odescope train` repeats the run. Drawn data goes into a table beside it.
void exportExperiment(const Path& path, const Setup& setup);

/// The panes alone, as text for the remembered layout. Reading throws InputError.
std::string arrangementText(const Arrangement& arrangement);
Arrangement parseArrangement(std::string_view text);

} // namespace odescope
