#pragma once

#include "core/data/probe.h"
#include "core/io/common/files.h"
#include "core/run/history.h"

namespace odescope {

/// A file on disk, as it was when it was last read or written.
struct FileOrigin {
    Path path; ///< absolute
    std::optional<FileStamp> stamp;
};

/// Everything that the window holds, as plain values.
struct Workspace {
    /// How many runs can be shown and trained side by side.
    static constexpr int mostActive = 4;

    struct SavedRun {
        std::string name;
        History history; ///< its last snapshot has the run's present settings and data
        int colour = 0;
        bool active = true;
        bool inherited = false; ///< its first weights came from a file or another run
        int number = 0;         ///< tells it from other runs of its strategy; 0 in files of version 1
    };

    std::vector<SavedRun> runs;
    int selected = 0; ///< an index into `runs`
    double depth = 1; ///< as a fraction of the deepest
    std::optional<Probe> probe;
    /// The panes, as JSON that only the window reads.
    std::string views = R"([["input"]])";
    /// Only in a copy that is kept against a crash: the file that the work belongs to.
    std::optional<FileOrigin> origin;
};

/// Reads an .odescope file. It holds the rows of its datasets, so their own files need not exist. Throws InputError,
/// naming the file and the cause, or Cancelled.
Workspace readWorkspace(const Path& path, const Progress& progress = {});
/// Writes all runs with their histories and data. Every run needs a snapshot, and `views` must be JSON. To be read
/// back, the selected run must be active, and at most `mostActive` may be. Throws JobError, also past
/// limits::workspaceBytes, or Cancelled, and then leaves an earlier file whole.
void writeWorkspace(const Path& path, const Workspace& workspace, const Progress& progress = {});

} // namespace odescope
