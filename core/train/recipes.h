#pragma once

#include "core/train/start.h"

namespace odescope {

/// The source's experiment, with the settings that suit its task and data in place of those that nobody has named. It
/// may train briefly to find them. Throws InputError if the settings do not fit the data, or Cancelled.
Experiment withUsualSettings(const Source& source, const Dataset& dataset, const Progress& progress = {});

/// A density with the size and the training that suit its objective, but for the `named` settings.
Experiment withDensitySettings(const Experiment& experiment, const Dataset& dataset, const SettingKeys& named = {});

/// Gives a density the built-in data that it needs, before that is made: the checkerboard's dark squares alone, and for
/// flow matching enough rows.
void suitGenerator(Experiment& experiment, const SettingKeys& named = {});

/// The size and the training with which zero augmentation fits a built-in dataset.
Experiment usualFor(Generator generator);

/// The settings that choose a strategy. Whoever names one of them gets no other strategy on top.
inline constexpr std::array<std::string_view, 5> strategyKeys{"model.augmentation.kind", "model.order.degree",
                                                              "model.depth_variance.kind", "model.data_control",
                                                              "model.depth.kind"};

} // namespace odescope
