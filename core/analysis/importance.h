#pragma once

#include "core/analysis/model_analysis.h"

namespace odescope {

/// The two inputs of a table that matter most to the prediction, in the order of the columns. An input matters by how
/// far the outputs move when its values are dealt to other rows. Before the model has learned anything, and for a
/// density, it matters by how well it alone tells the answers. Inputs of 0 or 1 come after all others, since they
/// would put the rows on two lines. The model needs two inputs or more.
std::array<int, 2> leadingInputs(ModelAnalysis& analysis);

} // namespace odescope
