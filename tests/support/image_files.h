#pragma once

#include "core/data/dataset.h"
#include "core/io/common/files.h"

/// Writers of the image formats, from their descriptions and not with the product's code.
namespace odescope::test {

/// Noise, with a bright row whose height tells the class.
Dataset stripedImages(int rows, int channels, ImageShape shape, int classes);

std::string idxImages(const Dataset& dataset);
std::string idxLabels(const Dataset& dataset);
std::string gzipped(std::string_view bytes);
std::string cifarBatch(const Dataset& dataset);
/// One file for each row, in a subfolder of its class's name.
void writePictures(const Path& folder, const Dataset& dataset, const char* extension = "png");

} // namespace odescope::test
