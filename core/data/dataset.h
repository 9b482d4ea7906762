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
    /// Of series, whose `inputs` are their variables. Other data has no `time`. A single series need have no column.
    std::string time = {};
    std::string series = {};
    Names forcings = {};
    bool dates = false; ///< times count the days since 1970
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

/// What makes rows into series. The rows of each series stand together, in the order of their times.
struct Timeline {
    std::vector<double> times;  ///< one for each row
    std::vector<int> starts{0}; ///< the first row of each series, and then the number of rows
    Names series;
    Grid<double> forcings; ///< one row for each row, if there are forcings; NaN where a cell is missing

    int size() const { return count(series); }
    int seriesOf(int row) const;
    /// Ends a series behind the last of the times.
    void close(std::string name);
};

/// Rows in the user's units. An input is NaN where its cell is missing. They have labels, targets or neither. Get one
/// from loadData(), or fill one in: `names` must then name every column and class, since a model takes its sizes from
/// them.
struct Dataset {
    ColumnNames names;
    Grid<double> inputs;     ///< one row for each sample, one column for each of `names.inputs`
    Grid<double> targets;    ///< likewise for `names.targets`; empty without numeric targets
    std::vector<int> labels; ///< for each row, an index into `names.classes`; empty without classes
    /// In place of `inputs`; the names of the inputs are then those of the channels. Copies share them.
    std::shared_ptr<const Images> images;
    /// How many of the last rows are the data's own test split. With 0, the model chooses one.
    int testRows = 0;
    Timeline timeline = {};

    int size() const { return images ? images->bytes.rows() : inputs.rows(); }
    bool hasClasses() const { return !names.classes.empty(); }
    bool isSeries() const { return !names.time.empty(); }
    bool hasTargets() const { return !hasClasses() && !names.targets.empty(); }
    /// The memory of the rows, without the images, which copies share.
    size_t bytes() const {
        return inputs.values().size_bytes() + targets.values().size_bytes() + sizeof(int) * labels.size() +
               sizeof(double) * timeline.times.size() + timeline.forcings.values().size_bytes();
    }
    /// A copy of the given rows, in the given order, without a test split of its own. Indices are not checked. Those of
    /// series must ascend.
    Dataset pick(std::span<const int> rows) const;
    bool operator==(const Dataset& other) const;
};

/// Names for data that has none. Inputs are x0, x1 and so on. With classes, the target is `label` and the classes are
/// 0, 1 and so on; without, the targets are y0, y1 and so on.
ColumnNames defaultNames(int inputs, int targets, int classes);

/// The category of the rows in which a column of words has none.
inline constexpr std::string_view missingWord = "(missing)";

/// All of `rows`, or one at random from each of `most` equal stretches. A fixed stride would meet only one class where
/// the classes take turns. The same arguments always give the same sample.
std::vector<int> evenSample(std::span<const int> rows, int most);

/// Indices of a dataset's rows.
struct Split {
    std::vector<int> train;
    std::vector<int> test;
};

/// The data's own split, or else the same share of each class, by the rows' places and the seed. Appending rows never
/// moves an earlier row to the other side. Both lists ascend, and the first row of each class always trains. Throws
/// Cancelled if `progress` asks it to stop. For the split of a model, see splitOf().
Split splitByPlace(const Dataset& dataset, double testFraction, std::int64_t seed, const Progress& progress = {});

/// How many of the given rows have each of the labels from 0 to `classes` − 1.
std::vector<int> countClasses(std::span<const int> labels, std::span<const int> rows, int classes);

} // namespace odescope
