#pragma once

#include "ui/figures/views/views.h"

namespace odescope::views {

using View = void (*)(const Sketch&);

/// All that the pictures of one task have of their own.
struct TaskViews {
    /// The input view for one input, and for more.
    void (*inputLine)(const Sketch&, const Plane&);
    void (*inputPlane)(const Sketch&, const Plane&);
    /// In the flow, the lines to which it should take the points; it may leave the name empty if there are none.
    void (*goal)(const Sketch&, const Plane&, const Lattice&, Lines& goal) = nullptr;
    /// What the probe's label says of its outputs.
    QString (*answer)(const Sketch&, std::span<const float> outputs) = nullptr;
    /// The name of TaskLogic::headline() on the axes of `check`.
    QString headline;
    /// Those of the views that not every task has.
    std::vector<ViewKind> extra;
    /// The views that the task draws in its own way.
    std::map<ViewKind, View> replaced = {};

    bool has(ViewKind kind) const { return std::ranges::count(extra, kind) > 0; }
};

TaskViews viewsOf(const Experiment& experiment);

} // namespace odescope::views
