#pragma once

#include "core/train/score.h"

namespace odescope {

/// One training step. `test` has values only at the steps where it was measured.
struct MetricsRow {
    int step = 0;                  ///< the steps completed, so the first row has 1
    double seconds = 0;            ///< spent in training steps so far
    double learningRate = noValue; ///< the one that this step used
    Score batch;                   ///< on this step's batch, before the update
    Score test;                    ///< on held-out rows, after the update

    /// The columns of metrics.csv, after `step`.
    static constexpr std::array<std::string_view, 9> names{"seconds",   "learning_rate", "loss",
                                                           "accuracy",  "nfe",           "backward_nfe",
                                                           "test_loss", "test_accuracy", "test_nfe"};
    /// Pointers into `row`, in the order of `names`. They are const if the row is.
    template <class Row>
    static auto columnsOf(Row& row) {
        return std::array{&row.seconds,        &row.learningRate,  &row.batch.loss,
                          &row.batch.accuracy, &row.batch.nfe,     &row.batch.backwardNfe,
                          &row.test.loss,      &row.test.accuracy, &row.test.nfe};
    }
};

/// The curves of a run, by ascending step. Thinned curves leave steps out.
using Metrics = std::vector<MetricsRow>;

} // namespace odescope
