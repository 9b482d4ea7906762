#pragma once

#include "core/config/experiment.h"
#include "ui/figures/view_options.h"

#include <QString>

namespace odescope {

class Sketch;

enum class AxesOf { Nothing, Input, State, OneStateEntry, Variable };

struct ViewInfo {
    ViewKind kind;
    std::string_view name; ///< as for `figure --view`
    QString title;
    void (*compose)(const Sketch&);
    std::vector<std::pair<Layer, QString>> layers;
    AxesOf axes = AxesOf::Nothing;
    bool followsDepth = false; ///< beyond the cursor line, which the canvas moves by itself
};

/// In the order of ViewKind.
const std::vector<ViewInfo>& allViews();
const ViewInfo& viewInfo(ViewKind kind);
/// Throws InputError with the names that exist.
ViewKind viewNamed(std::string_view name);

/// The panes that suit a task.
Arrangement defaultArrangement(const Experiment& experiment);

} // namespace odescope
