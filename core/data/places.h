#pragma once

#include "core/data/encoding.h"

/// Neighbouring inputs take like steps, and a tile waits for its slowest lane, so rows solve faster in spatial order.
namespace odescope {

/// A sort key for each row: its class, then its place in the Z-order of the first three inputs. Neighbouring inputs
/// take like steps, and a tile waits for its slowest lane, so rows solve faster in this order. All images get 0.
std::vector<std::uint32_t> placesOf(const Samples& samples);

/// Sorts indices of rows by their keys from placesOf(), and equal keys by index.
void sortByPlace(std::span<int> rows, const std::vector<std::uint32_t>& places);

} // namespace odescope
