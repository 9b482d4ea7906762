#pragma once

#include "core/config/experiment.h"

/// The named ways to build a Neural ODE. The window, lessons and studies all take them from here.
namespace odescope {

/// `plain`, `zero`, `input-layer`, `second-order` and so on.
Names strategyNames();

/// Turns off augmentation, higher order, depth variance, data control and adaptive depth, and then turns on the one
/// strategy. Its numbers, such as the extra dimensions, stay. For images the extra channels are recounted, to keep the
/// size of the whole state. Throws InputError, with the names that exist, if this is none of them.
Experiment withStrategy(Experiment experiment, std::string_view name);

/// Plain, zero, input layer and second order: the four that the paper's table compares.
Names usualFourStrategies();

/// What a study compares if nothing else is said: those that suit the experiment's task and kind of data.
Names usualStrategies(const Experiment& experiment);

} // namespace odescope
