#pragma once

#include <cstdint>

/// Input past these is refused before any work is done on it.
namespace odescope::limits {

inline constexpr std::int64_t fileBytes = 1LL << 30;
inline constexpr std::int64_t workspaceBytes = 4LL << 30;
inline constexpr std::int64_t jsonBytes = 16LL << 20;
inline constexpr int jsonNesting = 32;
inline constexpr int rows = 20'000'000;
inline constexpr int columns = 4096;
inline constexpr std::int64_t tableValues = 250'000'000;
inline constexpr int classes = 1000;
inline constexpr int layers = 16;
inline constexpr int width = 4096;
inline constexpr int stateSize = 16384;
inline constexpr int densityInputs = 128;
inline constexpr std::int64_t parameters = 20'000'000;
inline constexpr int solverSteps = 1'000'000;

} // namespace odescope::limits
