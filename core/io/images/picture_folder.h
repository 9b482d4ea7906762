#pragma once

#include "core/io/common/import.h"

namespace odescope {

/// Decodes the files of listPictures() on all cores, so `progress` is told from several threads. Size and channels are
/// the model's, or else follow from the files: one common size of up to 64 pixels a side is kept, and others become
/// 32×32. Throws InputError if there is no picture or one cannot be read. A stop throws Cancelled.
Import readPictures(const Path& path, const ModelSettings& model, Answers answers, const Progress& progress);

} // namespace odescope
