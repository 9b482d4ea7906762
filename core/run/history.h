#pragma once

#include "core/train/metrics.h"
#include "core/train/optimizer.h"

#include <memory>

namespace odescope {

/// What training has behind it, beside the weights. The default is a fresh start.
struct TrainingPast {
    OptimizerState optimizer;
    Metrics metrics;
};

/// A run at one step: enough to draw every view, and to go on from there with the same bits.
struct Snapshot {
    Model model;
    OptimizerState optimizer;
    std::shared_ptr<const Dataset> dataset;
    double seconds = 0;
    Score batch;
    Score test; ///< as last measured; on the training rows if none are held out

    int step() const { return optimizer.step; }
    /// An estimate of its memory, without the dataset.
    size_t bytes() const;
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

/// The same weights under other settings or data; the snapshot itself if these are its own.
SharedSnapshot withSetup(const SharedSnapshot& snapshot, const Experiment& experiment,
                         const std::shared_ptr<const Dataset>& dataset);

/// The past of a run, thinned evenly so that it stays within a budget however long the run.
struct History {

    static constexpr size_t usualBudget = size_t{30} << 20U;
    static constexpr size_t mostSnapshots = 400;
    static constexpr size_t mostRows = 2400;

    std::vector<SharedSnapshot> snapshots;
    Metrics metrics;
    int snapshotStride = 1;
    int metricsStride = 1;
    size_t budget = usualBudget;

    /// The history of a model that has only these weights to show for the steps in `curves`.
    static History startingAt(Snapshot snapshot, const Metrics& curves = {});

    bool wants(int step) const { return step % snapshotStride == 0; }
    /// Replaces any snapshots from its step on.
    void add(SharedSnapshot snapshot);
    void add(const MetricsRow& row);
    /// Drops snapshots evenly until it takes at most `most` bytes. The first and the last always stay.
    void thinTo(size_t most);
    /// Forgets what came after `step`.
    void cutAfter(int step);
    /// The latest snapshot that is not after `step`, or else the first.
    SharedSnapshot at(int step) const;
    size_t bytes() const;
};

} // namespace odescope
