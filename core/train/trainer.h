#pragma once

#include "core/train/objective.h"
#include "core/train/optimizer.h"

namespace odescope {

inline constexpr int mostWatchedImages = 1000;
inline constexpr int mostWatchedRows = 1'000'000;

/// Encoded rows with their split.
struct TrainingData {
    Samples samples;
    Split split;
    /// For each row, its place along a curve through the inputs. Neighbours take like steps, and a tile waits for its
    /// slowest lane, so batches are solved in this order.
    std::vector<std::uint32_t> places;
    /// The rows that are scored while training goes on: the whole split, or an even sample of a very large one.
    Split watched;

    TrainingData(const Model& model, const Dataset& dataset);
};

/// Why training stopped, and what to try.
Message explainDivergence(SolveStatus failure, int step);

/// Trains one model, a step at a time, on the caller's thread and the pool's.
class Trainer {
public:
    Trainer(Model model, std::shared_ptr<const TrainingData> data, ThreadPool& pool, OptimizerState optimizer = {});

    const Model& model() const { return model_; }
    const OptimizerState& optimizer() const { return optimizer_; }
    const TrainingData& data() const { return *data_; }
    int steps() const { return optimizer_.step; }

    void setData(std::shared_ptr<const TrainingData> data);
    /// The model's structure must stay as it is.
    void setExperiment(const Experiment& experiment);

    /// Scores the next batch and updates the weights. After a failure the weights are the last good ones.
    Report step(const std::stop_token& stop = {});
    /// Scores the given rows. If the present weights fail on them, it goes back to the last good ones.
    Report evaluate(std::span<const int> rows, const std::stop_token& stop = {});

private:
    struct Memento {
        std::vector<float> weights;
        OptimizerState optimizer;
    };

    std::span<const int> nextBatch();
    /// Goes back to the last good weights if the present ones have failed.
    Report heed(const Report& report);
    void restore();

    Model model_;
    std::shared_ptr<const TrainingData> data_;
    OptimizerState optimizer_;
    Memento lastGood_;
    BatchSolver solver_;
    std::unique_ptr<Objective> objective_;
    std::vector<int> shuffled_;
    int shuffledEpoch_ = -1;
};

} // namespace odescope
