#pragma once

#include "core/base/grid.h"
#include "core/base/progress.h"
#include "core/config/experiment.h"

#include <memory>

namespace odescope {

/// What the user calls the columns and the classes.
struct ColumnNames {
    Names inputs;
    Names targets; ///< the regression targets, or the one column of labels
    Names classes;
    bool operator==(const ColumnNames&) const = default;
};

/// One image in each row, as [channel][y][x]. In the user's units a pixel is its byte divided by 255.
struct Images {
    ImageShape shape;
    Grid<std::uint8_t> bytes;

    static constexpr double fullByte = 255;
    int channels() const { return bytes.columns() / shape.pixels(); }
    bool operator==(const Images&) const = default;
};

/// Throws InputError if so many images are past the limit.
void requireRoomFor(std::int64_t images, int bytesEach);

/// Rows in the user's units. They have labels, targets or neither.
struct Dataset {
    ColumnNames names;
    Grid<double> inputs;
    Grid<double> targets;
    std::vector<int> labels;
    /// In place of `inputs`; the names of the inputs are then those of the channels. Copies share them.
    std::shared_ptr<const Images> images;
    /// So many last rows are the data's own test split.
    int testRows = 0;

    int size() const { return images ? images->bytes.rows() : inputs.rows(); }
    bool hasClasses() const { return !names.classes.empty(); }
    bool hasTargets() const { return !hasClasses() && !names.targets.empty(); }
    /// The memory of the rows, without the images, which copies share.
    size_t bytes() const {
        return inputs.values().size_bytes() + targets.values().size_bytes() + sizeof(int) * labels.size();
    }
    /// The given rows, in the given order.
    Dataset pick(std::span<const int> rows) const;
    bool operator==(const Dataset& other) const;
};

/// x0…, then y0… or label, and classes 0…
ColumnNames defaultNames(int inputs, int targets, int classes);

/// All of `rows`, or one at random from each of `most` equal stretches. A fixed stride would meet only one class where
/// the classes take turns.
std::vector<int> evenSample(std::span<const int> rows, int most);

struct Split {
    std::vector<int> train;
    std::vector<int> test;
};

/// The data's own split, or else the same share of each class at random. Appending rows never moves an earlier row to
/// the other side, so drawing does not leak test points into training.
Split splitRows(const Dataset& dataset, double testFraction, std::int64_t seed, const Progress& progress = {});

} // namespace odescope
