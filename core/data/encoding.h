#pragma once

#include "core/data/holdout.h"
#include "core/data/record.h"

#include <algorithm>
#include <cmath>

namespace odescope {

/// Converts columns between the user's units and the model's: model = (user − mean) / scale. It has one entry for each
/// column, or for each channel of an image. Without entries it changes nothing.
struct Scaling {
    std::vector<double> mean;
    std::vector<double> scale;
    /// What stands in for a missing value, and the limits to which values are clamped. They are in the user's units,
    /// and apply first. Each may be empty, also if the others are not.
    std::vector<double> fill = {};
    std::vector<double> low = {};
    std::vector<double> high = {};

    /// The mean and standard deviation of the given rows, without their gaps. A constant column gets its own magnitude
    /// as its scale, or 1 if that is larger. No rows give a scaling without entries. If it `tames`, it also has limits.
    /// Wild values then count for neither figure, and end up just beyond the others.
    static Scaling fit(const Grid<double>& values, std::span<const int> rows, bool tames = false);
    /// The same for each channel, over all its pixels.
    static Scaling fit(const Images& images, std::span<const int> rows);

    double scaleOf(int column) const { return scale.empty() ? 1 : scale[column]; }
    double encode(int column, double value) const {
        if (std::isnan(value) && !fill.empty())
            value = fill[column];
        if (!low.empty())
            value = std::clamp(value, low[column], high[column]);
        return mean.empty() ? value : (value - mean[column]) / scale[column];
    }
    double decode(int column, double value) const {
        return mean.empty() ? value : value * scale[column] + mean[column];
    }
    bool operator==(const Scaling&) const = default;
};

/// Rows in the model's units, laid out as in a Dataset. This is what BatchSolver takes; Encoding::encode() makes it.
/// Targets and labels may be left empty where only predictions are wanted.
struct Samples {
    Grid<float> inputs;
    Grid<float> targets;
    std::vector<int> labels;
    /// In place of `inputs`. They stay bytes, and are scaled as they are solved.
    std::shared_ptr<const Images> images;
    /// For each class, the factor that makes it count as much as the others. Empty unless the samples are for training.
    std::vector<double> balance;
    /// For series, each sample is a stretch of the record, and its `inputs` are the first row of its series. Without a
    /// record, a dynamics is solved over its span like any other model, with its forcings at 0.
    std::shared_ptr<const Record> record = {};
    std::vector<Stretch> stretches = {};
    /// If it has rows, the state in which each stretch starts, in place of h_x; unless that row is NaN.
    Grid<float> starts = {};

    /// Forgets its stretches, keeps their memory, and takes the other's record.
    void clearFor(const Samples& other) {
        record = other.record;
        stretches.clear();
        inputs.assign(0, other.inputs.columns());
        starts.assign(0, 0);
    }
    /// Adds a stretch of the series that begins at the record's row `opening`.
    void add(const Stretch& stretch, int opening) {
        inputs.append(record->filled.row(opening));
        stretches.push_back(stretch);
    }

    int size() const { return images ? images->bytes.rows() : inputs.rows(); }
};

/// What a model remembers of its data: names, scales and its split, never rows.
struct Encoding {
    ColumnNames names;
    Scaling inputs;
    Scaling targets;
    Holdout holdout = {};
    Scaling forcings = {};
    Scaling time = {}; ///< from times to depths, in one column
    /// Of a density, the share of each class among the training rows. Without them the classes are equally likely.
    std::vector<double> classShares = {};

    /// A scaled copy of a table's rows; images are shared. The dataset must have the model's columns in the model's
    /// order, which is not checked here. readDataFor() gives such a dataset. Each series is one sample.
    Samples encode(const Dataset& dataset) const;
    /// Writes one image in the model's units, as [channel][y][x]. `out` needs room for `images.bytes.columns()` values.
    void encode(const Images& images, int row, std::span<float> out) const;
    bool operator==(const Encoding&) const = default;
};

} // namespace odescope
