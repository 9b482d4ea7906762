#pragma once

#include "core/analysis/model_analysis.h"
#include "core/run/history.h"
#include "ui/figures/theme.h"

namespace odescope {

/// A run as the views see it.
struct Subject {
    QString name;
    int colour = 0;
    SharedSnapshot snapshot;
    std::shared_ptr<const Dataset> dataset; ///< may be newer than the snapshot's
    Metrics metrics;
};

/// All that the views share at one moment. It is a value, so workers may keep it.
struct Stage {
    std::vector<Subject> subjects;
    double depth = 1; ///< as a fraction of each subject's extent
    std::optional<Probe> probe;
    Theme theme;
    /// How many solves a map may take, relative to a picture that has to keep up with training.
    double detail = 1;
    /// For a file: views that count rows take all of them, however long that takes.
    bool exhaustive = false;
    /// The composer sets it where a picture need not keep up with anything.
    bool atRest = false;
};

} // namespace odescope
