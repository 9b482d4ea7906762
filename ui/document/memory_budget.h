#pragma once

#include "ui/document/work.h"

namespace odescope {

/// Keeps the memory of a window's works bounded. No run goes, nor its first or last weights, nor its curves.
struct MemoryBudget {
    /// For the weights between the first and last step of all runs. Past it, the largest histories are thinned.
    size_t histories = size_t{256} << 20U;
    /// For the data, curves and weights that only undo can bring back. Past it, the oldest steps are forgotten.
    size_t undo = size_t{512} << 20U;
    /// So many steps stay, however large.
    size_t surelyUndone = 3;

    void enforce(const std::vector<Work*>& works) const;
};

} // namespace odescope
