#pragma once

#include "core/config/experiment.h"
#include "ui/figures/theme.h"

namespace odescope {

/// The colour of a strategy's control, and of its part in the equation.
QColor strategyColour(std::string_view key, const Theme& theme);

/// The model's equations as rich text, one for each line.
QStringList equationLines(const Experiment& experiment, const Theme& theme, int pixelSize);

} // namespace odescope
