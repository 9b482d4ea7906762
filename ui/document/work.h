#pragma once

#include "core/io/stores/workspace_file.h"
#include "ui/document/undo_history.h"
#include "ui/figures/view_options.h"

namespace odescope {

/// Tells whether two moments of a work hold the same.
struct Version {
    int revision = 0;
    /// The id and step of each run that has trained.
    std::vector<std::pair<int, int>> steps;
    bool operator==(const Version&) const = default;
};

/// The user's own work, or one step of a lesson: all that is put away when another is shown.
struct Work {
    RunList runs;      ///< while it is shown, as they last were captured
    Arrangement panes; ///< likewise
    UndoHistory undo;
    double depth = 1;
    std::optional<Probe> probe;
    std::optional<FileOrigin> file;
    /// What `file` holds, or how the work began. None if it is nowhere else, as after a crash.
    std::optional<Version> saved = Version();
    /// Names the step of a lesson; empty for the user's own work.
    QString lessonStep;

    bool ofLesson() const { return !lessonStep.isEmpty(); }

    Version version() const;
    /// The training that a lesson starts by itself does not count.
    bool differsFromSaved(const Version& now) const;
    Workspace workspace() const;
};

} // namespace odescope
