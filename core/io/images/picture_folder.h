#pragma once

#include "core/io/common/import.h"

namespace odescope {

/// The files of listPictures(). Size and channels are the model's, or else follow from the files.
Import readPictures(const Path& path, const ModelSettings& model, Answers answers, const Progress& progress);

} // namespace odescope
