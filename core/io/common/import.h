#pragma once

#include "core/data/dataset.h"
#include "core/io/common/files.h"

namespace odescope {

/// A dataset as it was read, with what the user should know about it.
struct Import {
    Dataset dataset;
    /// What was inferred or left out, in sentences for the user.
    Messages notes;
    /// If each row came from a file of its own, its name within the folder.
    Names files = {};
    /// Series are sorted, so for each of their rows this is its place among the table's. With them comes the table's
    /// own name for the column of the series, if it has one.
    std::vector<int> fileRows = {};
    std::string seriesColumn = {};
};

/// Whether the rows must come with their labels or targets.
enum class Answers { Needed, Ignored };

} // namespace odescope
