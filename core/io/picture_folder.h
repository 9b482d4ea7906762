#pragma once

#include "core/io/import.h"

namespace odescope {

/// PNG and JPEG files: a folder with one subfolder for each class, perhaps under `train` and `test`. A single file, or
/// a folder without subfolders, has no labels. Size and channels are the model's, or else follow from the files.
Import readPictures(const Path& path, const ModelSettings& model);

} // namespace odescope
