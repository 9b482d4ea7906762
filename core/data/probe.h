#pragma once

#include <vector>

namespace odescope {

/// One input to follow through all views, in the user's units; or the bytes of an image.
struct Probe {
    std::vector<double> input;
    int label = 0;
    bool operator==(const Probe&) const = default;
};

} // namespace odescope
