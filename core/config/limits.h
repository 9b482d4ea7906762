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
inline constexpr int imageSide = 256;
inline constexpr std::int64_t imageBytes = 2'000'000'000;
inline constexpr int pictureFiles = 2'000'000;
inline constexpr std::int64_t picturePixels = 250'000'000;
inline constexpr int channels = 512;
/// Of one evaluation of a net on one image.
inline constexpr std::int64_t activationBytes = 128 << 20;
/// In the states of a batch of images that takes its steps together.
inline constexpr std::int64_t pooledValues = 20'000'000;
/// The working memory of the tiles that are solved at one time.
inline constexpr std::int64_t solveBytes = 2LL << 30;
/// The largest count of training steps that a file may state.
inline constexpr int trainedSteps = 1 << 30;
inline constexpr int solverSteps = 1'000'000;

} // namespace odescope::limits
