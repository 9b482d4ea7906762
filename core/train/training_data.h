#pragma once

#include "core/model/split.h"
#include "core/tasks/task.h"

namespace odescope {

/// The most images, or rows of a table, on each side of TrainingData::watched.
inline constexpr int mostWatchedImages = 1000;
inline constexpr int mostWatchedRows = 1'000'000;
inline constexpr int mostWatchedMatchedRows = 512;
int mostWatched(const Experiment& experiment);

/// Encoded rows with their split. Trainers on several threads may share one, as a constant.
struct TrainingData {
    Samples samples;
    ModelSplit split; ///< indices into `samples`, in the order of `places`; for series, see SeriesSplit
    /// For each row, its place along a curve through the inputs. Neighbours take like steps, and a tile waits for its
    /// slowest lane, so batches are solved in this order.
    std::vector<std::uint32_t> places;
    /// The rows that are scored while training goes on: the whole split, or an even sample of a very large one.
    Split watched;
    /// On the held-out rows, or on the training rows if none are held out.
    Baseline baseline;
    /// Of the training rows of series.
    Tempo tempo;

    /// Encodes the dataset with the model's scaling, and splits it by splitOf(). The
    /// dataset must have the model's columns. Neither argument needs to outlive the call.
    TrainingData(const Model& model, const Dataset& dataset);
};

} // namespace odescope
