#pragma once

#include "core/config/limits.h"
#include "core/io/common/import.h"

#include <QDir>

/// Files that each hold many images: IDX, and CIFAR-10 batches.
namespace odescope {

bool hasPackedName(const QString& name);

/// The file itself, or for a file of labels the one with its images.
QString imagesFileFor(const QDir& folder, const QString& name);

/// The files of images in a folder. Where one is there both plain and gzipped, the plain one stands for both.
QStringList packedFilesIn(const QDir& folder);

/// The files as one dataset, with those for testing last. Classes have names only if a CIFAR-10 folder lists them.
/// `mostTrain` and `mostTest` limit each IDX file, and CIFAR-10 batches are read whole. Throws InputError if a file is
/// damaged, needed labels are missing or the files are of several sets. A stop throws Cancelled.
Dataset readPacked(const QDir& folder, QStringList names, Answers answers, const Progress& progress,
                   int mostTrain = limits::rows, int mostTest = limits::rows);

/// EMNIST stores its images transposed, and counts its letters from 1. This undoes both, if `name` is one of its files.
void turnEmnistUpright(Dataset& dataset, const QString& name);

} // namespace odescope
