#include "core/io/images/picture_file.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"

#include <QBuffer>
#include <QFile>
#include <QImageReader>
#include <QtEndian>

#include <mutex>

namespace odescope {
namespace {

void prepare(QImageReader& reader) {
    // The limit on pixels below takes the place of Qt's, which a large photograph would pass.
    static std::once_flag lifted;
    std::call_once(lifted, QImageReader::setAllocationLimit, 0);
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    if (reader.format() != "png" && reader.format() != "jpeg")
        throw InputError("This is not a PNG or JPEG file.");
    const QSize size = reader.size();
    if (size.isEmpty())
        throw InputError("The image is damaged: its header gives no size.");
    if (std::int64_t{size.width()} * size.height() > limits::picturePixels)
        throw InputError("It has {}×{} pixels; the limit is {} million.", size.width(), size.height(),
                         limits::picturePixels / 1'000'000);
}

/// The decoder fills in the missing part of a JPEG without a word. Segments are skipped, since one may hold a whole
/// thumbnail, and phones put anything behind the end.
bool reachesEndMarker(std::string_view jpeg) {
    for (size_t i = jpeg.find('\xFF'); i < jpeg.size() - 1; i = jpeg.find('\xFF', i + 1)) {
        const auto code = static_cast<std::uint8_t>(jpeg[i + 1]);
        if (code == 0xD9)
            return true;
        const bool hasLength = code >= 0xC0 && code != 0xFF && (code < 0xD0 || code > 0xD8);
        if (hasLength && i + 4 <= jpeg.size())
            i += 1 + qFromBigEndian<std::uint16_t>(&jpeg[i + 2]);
    }
    return false;
}

QImage decode(const Path& path, ImageShape shape) {
    QByteArray bytes = QByteArray::fromStdString(readBytes(path, limits::fileBytes));
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer);
    prepare(reader);
    const bool jpeg = reader.format() == "jpeg";
    if (jpeg && !reachesEndMarker({bytes.constData(), static_cast<size_t>(bytes.size())}))
        throw InputError("The image is cut short.");
    // A large photograph decodes many times faster at a fraction of its size.
    if (const int enough = 4 * std::max(shape.width, shape.height); jpeg)
        reader.setScaledSize(reader.size().boundedTo({enough, enough}));
    QImage image = reader.read();
    if (image.isNull())
        throw InputError("The image is damaged, cut short or too large to decode ({}).",
                         reader.errorString().toStdString());
    return image;
}

} // namespace

bool hasPictureName(const Path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

ImageShape pictureShape(const Path& path) {
    return reading(path.string(), [&] {
        QFile file(QString::fromStdString(path.string()));
        if (!file.open(QIODevice::ReadOnly))
            throw InputError("It cannot be opened: {}.", file.errorString().toStdString());
        QImageReader reader(&file);
        prepare(reader);
        const bool turned = reader.transformation().testFlag(QImageIOHandler::TransformationRotate90);
        const QSize size = turned ? reader.size().transposed() : reader.size();
        return ImageShape{size.height(), size.width()};
    });
}

void readPicture(const Path& path, ImageShape shape, std::span<std::uint8_t> out) {
    const QImage image = reading(path.string(), [&] { return decode(path, shape); })
                             .convertToFormat(QImage::Format_ARGB32_Premultiplied)
                             .scaled(shape.width, shape.height, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const int pixels = shape.pixels();
    for (int i = 0; i < pixels; ++i) {
        const QRgb pixel = reinterpret_cast<const QRgb*>(image.constScanLine(i / shape.width))[i % shape.width];
        const int white = 255 - qAlpha(pixel);
        const std::array colour{qRed(pixel) + white, qGreen(pixel) + white, qBlue(pixel) + white};
        if (std::ssize(out) == pixels)
            out[i] = (299 * colour[0] + 587 * colour[1] + 114 * colour[2] + 500) / 1000;
        else
            for (int c = 0; c < colourChannels; ++c)
                out[c * pixels + i] = colour[c];
    }
}

} // namespace odescope
