#include "ui/document/work.h"

#include "ui/document/arrangement_text.h"

namespace odescope {

Version Work::version() const {
    Version now{undo.revision()};
    for (const RunRecord& run : runs.runs)
        if (const int step = run.state->history.snapshots.back()->step(); step > 0)
            now.steps.emplace_back(run.id, step);
    return now;
}

bool Work::differsFromSaved(const Version& now) const {
    return !saved || (ofLesson() && !file ? now.revision != saved->revision : now != *saved);
}

Workspace Work::workspace() const {
    Workspace whole{.depth = depth, .probe = probe};
    if (!panes.empty())
        whole.views = arrangementText(panes);
    for (const RunRecord& run : runs.runs) {
        if (run.id == runs.selected)
            whole.selected = count(whole.runs);
        whole.runs.push_back(
            {run.name.toStdString(), run.state->history, run.colour, run.active, run.inherited, run.number});
    }
    return whole;
}

} // namespace odescope
