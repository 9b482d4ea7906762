#pragma once

#include "core/base/grid.h"
#include "core/config/experiment.h"

namespace odescope {

/// What the user calls the columns and the classes.
struct ColumnNames {
    Names inputs;
    Names targets; ///< the regression targets, or the one column of labels
    Names classes;
    bool operator==(const ColumnNames&) const = default;
};

/// Rows in the user's units. They have labels, targets or neither.
struct Dataset {
    ColumnNames names;
    Grid<double> inputs;
    Grid<double> targets;
    std::vector<int> labels;

    int size() const { return inputs.rows(); }
    bool hasClasses() const { return !names.classes.empty(); }
    bool hasTargets() const { return !hasClasses() && !names.targets.empty(); }
    /// The given rows, in the given order.
    Dataset pick(std::span<const int> rows) const;
    bool operator==(const Dataset&) const = default;
};

/// x0…, then y0… or label, and classes 0…
ColumnNames defaultNames(int inputs, int targets, int classes);

struct Split {
    std::vector<int> train;
    std::vector<int> test;
};

/// Holds out the same share of each class at random. Appending rows never moves an earlier row to the other side,
/// so drawing does not leak test points into training.
Split splitRows(const Dataset& dataset, double testFraction, std::int64_t seed);

} // namespace odescope
