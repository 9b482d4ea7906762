#pragma once

#include "core/data/encoding.h"

/// Neighbouring inputs take like steps, and a tile waits for its slowest lane, so rows solve faster in spatial order.
namespace odescope {

/// For each row, its place in the Z-order of the first inputs, within its class.
std::vector<std::uint32_t> placesOf(const Samples& samples);

void sortByPlace(std::span<int> rows, const std::vector<std::uint32_t>& places);

} // namespace odescope
