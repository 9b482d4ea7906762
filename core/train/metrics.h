#pragma once

#include "core/train/score.h"

namespace odescope {

/// One training step. `test` has values only at the steps where it was measured.
struct MetricsRow {
    int step = 0;
    double seconds = 0; ///< spent in training steps so far
    double learningRate = noValue;
    Score batch;
    Score test;

    /// The columns of metrics.csv, after `step`.
    static constexpr std::array<std::string_view, 9> names{"seconds",   "learning_rate", "loss",
                                                           "accuracy",  "nfe",           "backward_nfe",
                                                           "test_loss", "test_accuracy", "test_nfe"};
    template <class Row>
    static auto columnsOf(Row& row) {
        return std::array{&row.seconds,        &row.learningRate,  &row.batch.loss,
                          &row.batch.accuracy, &row.batch.nfe,     &row.batch.backwardNfe,
                          &row.test.loss,      &row.test.accuracy, &row.test.nfe};
    }
};

using Metrics = std::vector<MetricsRow>;

} // namespace odescope
