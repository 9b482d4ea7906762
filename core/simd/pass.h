#pragma once

#include "core/simd/lanes.h"

namespace odescope {

/// One evaluation, forwards and in reverse: all that its share of a parameter gradient is made from. Both runs of rows
/// are borrowed.
struct Pass {
    const Lanes* frame;  ///< what the forward pass kept
    const Lanes* deltas; ///< the cotangents of the reverse pass, all linear in the cotangent that went in
};

} // namespace odescope
