#pragma once

#include "core/run/run.h"
#include "ui/document/setup.h"

namespace odescope {

/// One run as a value, which is cheap to copy.
struct RunRecord {
    int id = 0;
    int colour = 0;
    /// Counts the runs of its strategy, and stays when others are removed.
    int number = 0;
    /// The strategy, with whatever tells it from every other run in the list.
    QString name;
    Setup setup;
    /// Shown and trained. The selected run always is.
    bool active = true;
    /// Its first weights came from a file or another run, so it is worth keeping even before it has trained.
    bool inherited = false;
    bool wasPlaying = false;
    /// Shared by all lists in which the run stood still. Only thinning changes it.
    std::shared_ptr<RunState> state;
};

/// All runs with their data and weights at one moment: what undo returns to.
struct RunList {
    std::vector<RunRecord> runs;
    int selected = 0; ///< an id
};

} // namespace odescope
