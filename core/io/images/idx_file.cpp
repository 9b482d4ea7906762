#include "core/io/images/idx_file.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"

#include <QtEndian>

#include <zlib.h>

namespace odescope {
namespace {

constexpr std::uint8_t unsignedBytes = 0x08;
constexpr std::uint8_t integers = 0x0c;

class IdxFile {
public:
    IdxFile(const Path& path, int dimensions) : file_(gzopen(path.string().c_str(), "rb"), gzclose) {
        if (!file_)
            throw InputError("It cannot be opened: {}.", std::generic_category().message(errno));
        gzbuffer(file_.get(), 1U << 17U);
        const Message cutInHeader("The file is cut short: it ends before its header.");
        std::array<std::uint8_t, 4> word{};
        read(word, cutInHeader);
        if (word[0] != 0 || word[1] != 0)
            throw InputError("This is not an IDX file.");
        // QMNIST has a row of integers for each image, of which the first is its label.
        if (dimensions == 1 && word[2] == integers && word[3] == 2)
            dimensions = 2;
        else if (word[2] != unsignedBytes || word[3] != dimensions)
            throw InputError(Message::counted(word[3], "It has %n dimension of type {:#04x}.",
                                              "It has %n dimensions of type {:#04x}.", word[2])
                                 .then(dimensions == 1
                                           ? Message("Labels need 1 of unsigned bytes (0x08), or 2 of integers (0x0c).")
                                           : Message("Images need 3 of unsigned bytes (0x08).")));
        for (int d = 0; d < dimensions; ++d) {
            read(word, cutInHeader);
            extents.push_back(qFromBigEndian<std::uint32_t>(word.data()));
        }
        if (extents[0] > limits::rows)
            throw InputError("It claims {} items; the limit is {}.", extents[0], limits::rows);
    }

    /// Calls `take` with each of the first `most` items.
    template <class Take>
    void forEachItem(int bytes, int most, const Take& take) {
        const Message cut =
            Message::counted(extents[0], "The file is cut short: it ends before the end of its %n item.",
                             "The file is cut short: it ends before the last of its %n items.");
        std::vector<std::uint8_t> item(bytes);
        for (int i = 0; i < std::min<std::int64_t>(extents[0], most); ++i) {
            read(item, cut);
            take(item);
        }
        // Reading on to the end also verifies gzip's checksum.
        if (extents[0] <= most && readSome(item) > 0)
            throw InputError(Message::counted(extents[0], "The file is damaged: it goes on behind its %n item.",
                                              "The file is damaged: it goes on behind the last of its %n items."));
    }

    std::vector<std::int64_t> extents;

private:
    size_t readSome(std::span<std::uint8_t> out) {
        const size_t taken = gzfread(out.data(), 1, out.size(), file_.get());
        int code = Z_OK;
        gzerror(file_.get(), &code);
        if (code == Z_ERRNO)
            throw InputError("It cannot be read: {}.", std::generic_category().message(errno));
        if (code != Z_OK)
            throw code == Z_BUF_ERROR ? InputError("The compressed data is cut short.")
                                      : InputError("The compressed data is damaged.");
        return taken;
    }

    void read(std::span<std::uint8_t> out, const Message& ifCut) {
        if (readSome(out) != out.size())
            throw InputError(ifCut);
    }

    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

} // namespace

void appendIdxImages(const Path& path, Images& images, int most, const Progress& progress) {
    reading(path.string(), [&] {
        IdxFile file(path, 3);
        const auto [shortest, longest] = std::minmax(file.extents[1], file.extents[2]);
        if (shortest < 1 || longest > limits::imageSide)
            throw InputError("Its images are {}×{} pixels, but a side must be from 1 to {}.", file.extents[2],
                             file.extents[1], limits::imageSide);
        const ImageShape shape{static_cast<int>(file.extents[1]), static_cast<int>(file.extents[2])};
        if (images.bytes.rows() > 0 && shape != images.shape)
            throw InputError("Its images are {}×{} pixels, and those for training {}×{}.", shape.width, shape.height,
                             images.shape.width, images.shape.height);
        requireRoomFor(images.bytes.rows() + file.extents[0], shape.pixels());
        images.shape = shape;
        const int before = images.bytes.rows();
        file.forEachItem(shape.pixels(), most, [&](const auto& item) {
            progress.reach(images.bytes.rows() - before, static_cast<double>(file.extents[0]));
            images.bytes.append(item);
        });
    });
}

void appendIdxLabels(const Path& path, std::vector<int>& labels, int most) {
    reading(path.string(), [&] {
        IdxFile file(path, 1);
        const bool wide = file.extents.size() == 2;
        if (wide && (file.extents[1] < 1 || file.extents[1] > limits::columns))
            throw InputError("It claims {} numbers for each label.", file.extents[1]);
        file.forEachItem(wide ? 4 * static_cast<int>(file.extents[1]) : 1, most, [&](const auto& item) {
            const std::uint32_t label = wide ? qFromBigEndian<std::uint32_t>(item.data()) : item[0];
            if (label >= limits::classes)
                throw InputError("It has the label {}, but the limit is {} classes.", label, limits::classes);
            labels.push_back(static_cast<int>(label));
        });
    });
}

} // namespace odescope
