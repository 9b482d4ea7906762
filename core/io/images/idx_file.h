#pragma once

#include "core/data/dataset.h"
#include "core/io/common/files.h"

/// The IDX format of MNIST, plain or gzipped. Both readers throw InputError, naming the file.
namespace odescope {

/// Appends the file's images, or the first `most` of them. They are grey, and must have the shape of those already
/// there. After a failure, some may have been appended.
void appendIdxImages(const Path& path, Images& images, int most, const Progress& progress);
void appendIdxLabels(const Path& path, std::vector<int>& labels, int most);

} // namespace odescope
