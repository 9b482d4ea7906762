#pragma once

#include "core/base/image_shape.h"
#include "core/nn/net.h"

namespace odescope::test {

/// One layer by its definition, in double, on values in the order [channel][y][x]. `parameters` are the whole net's.
std::vector<double> referenceLayer(const Net::Layer& layer, const std::vector<double>& parameters,
                                   const std::vector<double>& in, ImageShape shape);

} // namespace odescope::test
