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
};

/// Whether the rows must come with their labels or targets.
enum class Answers { Needed, Ignored };

} // namespace odescope
