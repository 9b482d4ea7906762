#include "core/io/files.h"

#include "core/base/errors.h"

#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>

#include <cerrno>

namespace odescope {
namespace {

constexpr qint64 blockBytes = 1 << 20;

/// Reads in blocks, because pipes have no size to check first.
template <class Consume>
void readBlocks(const Path& path, std::int64_t limit, const Consume& consume) {
    QFile file(QString::fromStdString(path.string()));
    if (!file.open(QIODevice::ReadOnly))
        throw InputError("Cannot open {}: {}.", path.string(), file.errorString().toStdString());
    for (qint64 total = 0;;) {
        const QByteArray block = file.read(blockBytes);
        total += block.size();
        if (std::max(total, file.size()) > limit)
            throw InputError("{} is larger than the limit of {} MB.", path.string(), limit >> 20);
        if (file.error() != QFile::NoError)
            throw InputError("Cannot read {}: {}.", path.string(), file.errorString().toStdString());
        if (block.isEmpty())
            return;
        consume(block, file.size());
    }
}

} // namespace

std::string readBytes(const Path& path, std::int64_t limit) {
    std::string bytes;
    readBlocks(path, limit, [&](const QByteArray& block, qint64 size) {
        bytes.reserve(size);
        bytes.append(block.constData(), block.size());
    });
    return bytes;
}

std::string readText(const Path& path, std::int64_t limit) {
    std::string text;
    QStringDecoder decoder;
    readBlocks(path, limit, [&](const QByteArray& block, qint64 size) {
        if (!decoder.isValid())
            decoder = QStringDecoder(QStringConverter::encodingForData(block).value_or(QStringConverter::Utf8));
        text.reserve(size);
        text += QString(decoder(block)).toStdString();
        if (decoder.hasError() || text.find('\0', text.size() - std::min<size_t>(text.size(), blockBytes)) != text.npos)
            throw InputError("{} is not UTF-8 text. Save it as UTF-8 (from a spreadsheet: as \"CSV UTF-8\").",
                             path.string());
    });
    return text;
}

void writeAtomically(const Path& path, std::string_view bytes) {
    QSaveFile file(QString::fromStdString(path.string()));
    const auto size = static_cast<qint64>(bytes.size());
    // A full disk may show only when the buffer is flushed, and Qt does not keep the cause of a short write.
    errno = 0;
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), size) != size || !file.flush() || !file.commit())
        throw JobError("Cannot write {}: {}.", path.string(),
                       file.error() == QFile::OpenError || errno == 0 ? file.errorString().toStdString()
                                                                      : std::generic_category().message(errno));
}

Path unusedBeside(const Path& path, std::string_view extension) {
    Path candidate = Path(path).replace_extension(extension);
    std::error_code ignored;
    for (int number = 2; std::filesystem::exists(candidate, ignored); ++number)
        candidate.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, extension));
    return candidate;
}

std::string extensionOf(const Path& path) {
    return foldedCase(path.extension().string());
}

std::string foldedCase(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()))
        .toCaseFolded()
        .normalized(QString::NormalizationForm_C)
        .toStdString();
}

} // namespace odescope
