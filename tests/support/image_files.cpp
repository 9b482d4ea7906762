#include "tests/support/image_files.h"

#include "core/base/errors.h"
#include "core/base/random.h"

#include <QImage>

#include <zlib.h>

namespace odescope::test {
namespace {

std::string words(std::initializer_list<int> values) {
    std::string bytes;
    for (const int value : values)
        for (const int shift : {24, 16, 8, 0})
            bytes += static_cast<char>(value >> shift);
    return bytes;
}

} // namespace

Dataset stripedImages(int rows, int channels, ImageShape shape, int classes) {
    Dataset dataset{defaultNames(0, 0, classes)};
    dataset.names.inputs = channels == 1 ? Names{"grey"} : Names{"red", "green", "blue"};
    Images images{shape, {rows, channels * shape.pixels()}};
    Random random(3);
    for (int row = 0; row < rows; ++row) {
        const int label = dataset.labels.emplace_back(row * classes / rows);
        for (int i = 0; i < images.bytes.columns(); ++i)
            images.bytes(row, i) =
                random.below(100) + (i % shape.pixels() / shape.width == label * shape.height / classes ? 155 : 0);
    }
    dataset.images = std::make_shared<Images>(std::move(images));
    return dataset;
}

std::string idxImages(const Dataset& dataset) {
    const Images& images = *dataset.images;
    return words({0x803, dataset.size(), images.shape.height, images.shape.width}) +
           std::string(images.bytes.values().begin(), images.bytes.values().end());
}

std::string idxLabels(const Dataset& dataset) {
    return words({0x801, dataset.size()}) + std::string(dataset.labels.begin(), dataset.labels.end());
}

std::string gzipped(std::string_view bytes) {
    std::string in(bytes);
    std::string out(2 * bytes.size() + 100, 0);
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(in.data()),
                    .avail_in = static_cast<uInt>(in.size()),
                    .next_out = reinterpret_cast<Bytef*>(out.data()),
                    .avail_out = static_cast<uInt>(out.size())};
    constexpr int withGzipHeader = 16;
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + withGzipHeader, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

std::string cifarBatch(const Dataset& dataset) {
    std::string bytes;
    for (int row = 0; row < dataset.size(); ++row) {
        bytes += static_cast<char>(dataset.labels[row]);
        bytes.append(dataset.images->bytes.row(row).begin(), dataset.images->bytes.row(row).end());
    }
    return bytes;
}

void writePictures(const Path& folder, const Dataset& dataset, const char* extension) {
    const Images& images = *dataset.images;
    const int pixels = images.shape.pixels();
    for (int row = 0; row < dataset.size(); ++row) {
        QImage image(images.shape.width, images.shape.height, QImage::Format_RGB32);
        const auto channel = [&](int c, int i) { return images.bytes(row, c % images.channels() * pixels + i); };
        for (int i = 0; i < pixels; ++i)
            image.setPixel(i % image.width(), i / image.width(), qRgb(channel(0, i), channel(1, i), channel(2, i)));
        const Path file = folder / dataset.names.classes[dataset.labels[row]] / fmt::format("{:03}.{}", row, extension);
        std::filesystem::create_directories(file.parent_path());
        if (!image.save(QString::fromStdString(file.string()), nullptr, 100))
            throw JobError("Cannot write {}.", file.string());
    }
}

} // namespace odescope::test
