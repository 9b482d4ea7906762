#pragma once

#include "core/data/dataset.h"

namespace odescope {

/// Between the user's units and the model's. Without entries it changes nothing.
struct Scaling {
    std::vector<double> mean;
    std::vector<double> scale;

    /// The mean and standard deviation of the given rows. A constant column is only centred.
    static Scaling fit(const Grid<double>& values, std::span<const int> rows);
    /// The same for each channel, over all its pixels.
    static Scaling fit(const Images& images, std::span<const int> rows);

    double scaleOf(int column) const { return scale.empty() ? 1 : scale[column]; }
    double encode(int column, double value) const {
        return mean.empty() ? value : (value - mean[column]) / scale[column];
    }
    double decode(int column, double value) const {
        return mean.empty() ? value : value * scale[column] + mean[column];
    }
    bool operator==(const Scaling&) const = default;
};

/// Rows in the model's units.
struct Samples {
    Grid<float> inputs;
    Grid<float> targets;
    std::vector<int> labels;
    /// In place of `inputs`. They stay bytes, and are scaled as they are solved.
    std::shared_ptr<const Images> images;

    int size() const { return images ? images->bytes.rows() : inputs.rows(); }
};

/// What a model remembers of its data: names and scales, never rows.
struct Encoding {
    ColumnNames names;
    Scaling inputs;
    Scaling targets;

    Samples encode(const Dataset& dataset) const;
    /// One image in the model's units.
    void encode(const Images& images, int row, std::span<float> out) const;
    bool operator==(const Encoding&) const = default;
};

} // namespace odescope
