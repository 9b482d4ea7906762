#pragma once

#include "core/io/common/import.h"
#include "core/model/model.h"

/// Datasets of images in any of their forms: IDX files, CIFAR-10 batches, or PNG and JPEG files.
namespace odescope {

/// By its name alone. Every folder is taken for one.
bool isImageSet(const Path& path);

/// A dataset to train on. A folder may hold a test split; a single file has none.
Import importImages(const Path& path, const ModelSettings& model, const Progress& progress = {});

/// The images at the model's size and under its classes.
Import matchImages(const Path& path, const Model& model, Answers answers, const Progress& progress = {});

/// From the system's or the user's data folder. With fewer `samples` than it has, each split gives its first ones.
Dataset readFashionMnist(int samples, const Progress& progress = {});

} // namespace odescope
