#pragma once

#include "core/train/metrics.h"
#include "core/train/optimizer.h"

#include <memory>

namespace odescope {

/// A run at one step: enough to draw every view, and to go on from there with the same bits.
struct Snapshot {
    Model model;
    OptimizerState optimizer;
    std::shared_ptr<const Dataset> dataset;
    double seconds = 0;
    Score batch;
    Score test; ///< as last measured; on the training rows if none are held out

    int step() const { return optimizer.step; }
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

/// The past of a run, thinned evenly so that it stays within a budget however long the run.
struct History {
    /// A window keeps eight runs, and all their histories fit in 256 MB.
    static constexpr size_t usualBudget = size_t{30} << 20U;
    static constexpr size_t mostSnapshots = 400;
    static constexpr size_t mostRows = 2400;

    std::vector<SharedSnapshot> snapshots;
    Metrics metrics;
    int snapshotStride = 1;
    int metricsStride = 1;
    size_t budget = usualBudget;

    bool wants(int step) const { return step % snapshotStride == 0; }
    /// Replaces any snapshots from its step on.
    void add(SharedSnapshot snapshot);
    void add(const MetricsRow& row);
    /// Forgets what came after `step`.
    void cutAfter(int step);
    /// The latest snapshot that is not after `step`, or else the first.
    SharedSnapshot at(int step) const;
    size_t bytes() const;
};

} // namespace odescope
