#pragma once

#include "core/analysis/sampling.h"
#include "core/base/function_ref.h"

namespace odescope {

/// Writes samples of a density as CSV, in the user's units and a block at a time. Samples of several classes get a last
/// column with their class. Throws InputError if the model is no density, and Cancelled. If some could not be solved,
/// their cells are empty, and it throws JobError at the end.
void writeSamples(const Model& model, const Draws& draws, FunctionRef<void(std::string_view)> write,
                  const Progress& progress = {});

} // namespace odescope
