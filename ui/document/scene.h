#pragma once

#include "core/data/probe.h"
#include "ui/document/setup.h"
#include "ui/figures/view_options.h"

namespace odescope {

/// How one step of a lesson sets the window up.
struct Scene {
    std::vector<Setup> runs;
    Arrangement views;
    double depth = 1;
    std::optional<Probe> probe;
    bool plays = true;
};

} // namespace odescope
