#pragma once

#include "core/export/onnx_graph.h"
#include "core/ode/solver_settings.h"

namespace odescope::onnx_graph {

/// The derivative by t of a state with `rows` columns; t is [batch, 1] or a scalar.
using Slope = std::function<Value(const Value& t, const Value& state)>;

/// The state at t = 1, by the same tableau and step control as the core's solver. Rows that fail are NaN. It begins
/// with `start` at t = 0, which has the shape [batch, rows]. Only an adaptive method detects failure. If it
/// `triesWhole`, its first attempt is one step over the whole way, as between the rows of a series.
Value solveOverUnit(const SolverSettings& settings, const Slope& slope, const Value& start, int rows,
                    bool triesWhole = false);

} // namespace odescope::onnx_graph
