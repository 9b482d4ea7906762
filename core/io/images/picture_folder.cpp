#include "core/io/images/picture_folder.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/io/images/picture_file.h"
#include "core/io/images/picture_listing.h"

namespace odescope {
namespace {

/// Pictures that all have one size up to this keep it. Others are scaled to the usual side.
constexpr int largestKeptSide = 64;
constexpr int usualSide = 32;

ImageShape shapeFor(const PictureListing& listing, Messages& notes, const Progress& progress) {
    const ImageShape first = pictureShape(listing.root / listing.files[0]);
    bool kept = std::max(first.height, first.width) <= largestKeptSide;
    for (int i = 1; kept && i < count(listing.files); ++i) {
        progress.check();
        kept = pictureShape(listing.root / listing.files[i]) == first;
    }
    if (kept)
        return first;
    notes.push_back(Message("The images are scaled to {0}×{0} pixels; model.image_size sets another size.", usualSide));
    return {usualSide, usualSide};
}

/// Files that are stored in colour often hold only grey.
void dropUnusedColour(Images& images) {
    const int pixels = images.shape.pixels();
    Grid<std::uint8_t> grey;
    for (int row = 0; row < images.bytes.rows(); ++row) {
        const std::span<const std::uint8_t> bytes = images.bytes.row(row);
        if (!std::equal(bytes.begin() + pixels, bytes.end(), bytes.begin()))
            return;
        grey.append(bytes.first(pixels));
    }
    images.bytes = std::move(grey);
}

} // namespace

Import readPictures(const Path& path, const ModelSettings& model, Answers answers, const Progress& progress) {
    const PictureListing listing = listPictures(path, answers);
    const int size = count(listing.files);
    Import result;
    if (!listing.leftOut.empty())
        result.notes.push_back(Message("Left out, as not a class's PNG or JPEG file: {}.", someOf(listing.leftOut)));
    if (size == 0)
        throw InputError(Message("{} holds no images. It needs PNG or JPEG files in one subfolder for each class, IDX "
                                 "files, or the binary version of CIFAR-10.",
                                 path.string())
                             .then(Message::joined(result.notes)));

    Images images{model.imageSize.empty() ? shapeFor(listing, result.notes, progress) : model.imageShape(), {}};
    const int bytes = (model.inputs == 1 ? 1 : colourChannels) * images.shape.pixels();
    requireRoomFor(size, bytes);
    images.bytes.assign(size, bytes);
    std::atomic<bool> failed = false;
    ThreadPool().run(size, [&](int index, int /*worker*/) {
        if (failed)
            return;
        try {
            progress.reach(index, size);
            readPicture(listing.root / listing.files[index], images.shape, images.bytes.row(index));
        } catch (const Error&) {
            failed = true;
            throw;
        }
    });
    if (model.inputs == 0)
        dropUnusedColour(images);

    result.dataset = {
        .labels = listing.labels, .images = std::make_shared<Images>(std::move(images)), .testRows = listing.testFiles};
    result.dataset.names.classes = listing.classes;
    result.files = listing.files;
    return result;
}

} // namespace odescope
