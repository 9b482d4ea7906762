#pragma once

#include "core/export/onnx_graph.h"
#include "core/model/architecture.h"
#include "core/model/model.h"

namespace odescope::onnx_graph {

/// A part's net, from and to values of the shape [batch, n]; an image is flattened as [channel][y][x].
/// With `mix`, its weights are the sum of all sets under those factors, of which the first is one. Without, they are
/// the one set `set`.
Value applyNet(const Model& model, const Part& part, const Value& input, int set = 0, const Values& mix = {});

} // namespace odescope::onnx_graph
