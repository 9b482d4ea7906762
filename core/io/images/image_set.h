#pragma once

#include "core/io/common/import.h"
#include "core/model/model.h"

/// Datasets of images in any of their forms: IDX files, CIFAR-10 batches, or PNG and JPEG files.
namespace odescope {

/// Whether the path is a folder, or is named as an IDX, CIFAR-10, PNG or JPEG file. The content is not looked at.
bool isImageSet(const Path& path);

/// A dataset to train on. A folder may hold a test split; a single file has none. `model` gives the size and the
/// channels for PNG and JPEG files, where it has them; other formats keep their own. Throws InputError if the images
/// cannot be read, are past the limits or have fewer than two classes. A stop throws Cancelled.
Import importImages(const Path& path, const ModelSettings& model, const Progress& progress = {});

/// The images at the model's size and under its classes. Only PNG and JPEG files are scaled. With Answers::Ignored
/// there are no labels. Throws InputError for another size, other channels or a class that the model does not know. A
/// stop throws Cancelled.
Import matchImages(const Path& path, const Model& model, Answers answers, const Progress& progress = {});

/// Reads `datasets/fashion-mnist` in the system's or the user's data folder; nothing is downloaded. One in seven of
/// `samples` is for testing. With fewer than it has, each split gives its first ones. Throws InputError, saying how to
/// install it, if it is not there.
Dataset readFashionMnist(int samples, const Progress& progress = {});

} // namespace odescope
