#pragma once

#include "core/io/common/import.h"

namespace odescope {

/// Which files of a folder are its pictures, and the class of each.
struct PictureListing {
    Path root;
    Names files; ///< relative to the root, as `leftOut` is
    Names classes;
    std::vector<int> labels; ///< indices into `classes`, for the leading files that have a class
    int testFiles = 0;       ///< the last ones
    Names leftOut;
};

/// A folder with one subfolder for each class, perhaps under a training and a test folder. A single file, or a folder
/// without subfolders, has no labels. If answers are needed, a folder whose classes are in doubt is refused. That
/// throws InputError, as does a folder that cannot be read. No picture is opened.
PictureListing listPictures(const Path& path, Answers answers);

/// Steps through folders that hold only one further folder without pictures, as unpacked archives do.
Path unwrapped(Path folder);

/// The first few names, for a message.
Message someOf(const Names& names);

} // namespace odescope
