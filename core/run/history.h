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

/// A run at one step: enough to draw every view, and to go on from there with the same bits. The dataset must not be
/// null. A snapshot is shared as a constant, so any thread may read it, also after its run is gone.
struct Snapshot {
    Model model;
    OptimizerState optimizer;
    std::shared_ptr<const Dataset> dataset;
    double seconds = 0; ///< spent in training steps so far
    Score batch;        ///< of the last batch
    Score test;         ///< as last measured; on the training rows if none are held out
    Baseline baseline;  ///< on the same rows. Files do not keep it.
    /// Whether those are the training rows, and why, if the settings ask for more held-out rows. Nor are these kept.
    bool scoresTrainingRows = false;
    Message splitCaveat = {};

    int step() const { return optimizer.step; }
    /// Whether one class outweighs the others, so that plain accuracy flatters.
    bool isLopsided() const { return baseline.accuracy > 1.0 / model.experiment.model.outputs + 0.1; }
    /// An estimate of its memory, without the dataset.
    size_t bytes() const;
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

/// The same weights under other settings or data; the snapshot itself if these are its own.
SharedSnapshot withSetup(const SharedSnapshot& snapshot, const Experiment& experiment,
                         const std::shared_ptr<const Dataset>& dataset);

/// The past of a run, thinned evenly so that it stays within a budget however long the run. It is a plain value without
/// a lock, and copies share their snapshots.
struct History {

    static constexpr size_t usualBudget = size_t{30} << 20U;
    static constexpr size_t mostSnapshots = 400;
    static constexpr size_t mostRows = 2400;

    std::vector<SharedSnapshot> snapshots; ///< by ascending step
    Metrics metrics;
    /// Thinning keeps the snapshots whose step is a multiple of this. Both strides double as the run grows.
    int snapshotStride = 1;
    int metricsStride = 1;       ///< the steps that one row of `metrics` stands for
    size_t budget = usualBudget; ///< in bytes, as bytes() counts them

    /// A history with this one snapshot, and with `curves` as the metrics of the steps that led to it.
    static History startingAt(Snapshot snapshot, const Metrics& curves = {});

    /// Whether a snapshot of this step would survive the thinning so far.
    bool wants(int step) const { return step % snapshotStride == 0; }
    /// Replaces any snapshots from its step on, and then thins to the budget.
    void add(SharedSnapshot snapshot);
    /// Rows must come in the order of their steps. Within one stride the later row replaces the earlier, but keeps its
    /// test score if it has none.
    void add(const MetricsRow& row);
    /// Drops snapshots evenly until it takes at most `most` bytes. The first and the last always stay.
    void thinTo(size_t most);
    /// Forgets what came after `step`.
    void cutAfter(int step);
    /// The latest snapshot that is not after `step`, or else the first. There must be at least one.
    SharedSnapshot at(int step) const;
    /// An estimate of its memory. It counts earlier versions of the dataset, but not the present one.
    size_t bytes() const;
};

} // namespace odescope
