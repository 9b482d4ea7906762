#pragma once

#include "core/base/grid.h"

#include <algorithm>
#include <cmath>

namespace odescope {

/// The softmax of `logits` at `index`.
inline double probabilityOf(std::span<const float> logits, int index) {
    double sum = 0;
    for (int c = 0; c < count(logits); ++c)
        sum += c == index ? 1 : std::exp(logits[c] - logits[index]);
    return 1 / sum;
}

/// The index of the largest; of equal ones, the first.
inline int mostLikely(std::span<const float> logits) {
    return static_cast<int>(std::ranges::max_element(logits) - logits.begin());
}

} // namespace odescope
