#pragma once

#include "core/base/image_shape.h"
#include "core/io/common/files.h"

#include <cstdint>
#include <span>

/// PNG and JPEG files. The readers throw InputError, naming the file.
namespace odescope {

inline constexpr int colourChannels = 3;

bool hasPictureName(const Path& path);

/// The size of the upright picture, from the header alone.
ImageShape pictureShape(const Path& path);

/// The picture as a viewer shows it, upright and on white, scaled to `shape`. `out` takes one or three channels. Its
/// size says which: shape.pixels() bytes for grey, or three times that for red, green and blue, as [channel][y][x]. The
/// aspect ratio is not kept.
void readPicture(const Path& path, ImageShape shape, std::span<std::uint8_t> out);

} // namespace odescope
