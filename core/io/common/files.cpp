#include "core/io/common/files.h"

#include "core/base/errors.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>

#include <cerrno>

namespace odescope {
namespace {

constexpr qint64 blockBytes = 1 << 20;

QString nameOf(const Path& path) {
    QString name = QString::fromStdString(path.string());
    if (name.toStdString() != path.string())
        throw InputError("The name {} is not UTF-8. Use another.", name.toStdString());
    return name;
}

/// A pipe or a device, which renaming a new file over it would destroy.
bool isStream(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_other(path, ignored);
}

/// Reads in blocks, because pipes have no size to check first.
template <class Consume>
void readBlocks(const Path& path, std::int64_t limit, const Progress& progress, const Consume& consume) {
    QFile file(nameOf(path));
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
        progress.reach(static_cast<double>(total), static_cast<double>(file.size()));
    }
}

/// A file on its way to `path`. Unless commit() is reached, an earlier regular file stays whole.
class Output {
public:
    explicit Output(const Path& path) : path_(path), replacement_(nameOf(path)), stream_(nameOf(path)) {
        errno = 0;
        require(device().open(QIODevice::WriteOnly));
    }

    void write(std::string_view bytes) {
        const auto size = static_cast<qint64>(bytes.size());
        errno = 0;
        // A full disk may show only when the buffer is flushed.
        require(device().write(bytes.data(), size) == size && device().flush());
    }

    void commit() { require(streams_ || replacement_.commit()); }

private:
    QFileDevice& device() { return streams_ ? static_cast<QFileDevice&>(stream_) : replacement_; }

    void require(bool succeeded) {
        // Qt does not keep the cause of a short write.
        if (!succeeded)
            throw JobError("Cannot write {}: {}.", path_.string(),
                           device().error() == QFile::OpenError || errno == 0 ? device().errorString().toStdString()
                                                                              : std::generic_category().message(errno));
    }

    Path path_;
    bool streams_ = isStream(path_);
    QSaveFile replacement_;
    QFile stream_;
};

} // namespace

std::string readBytes(const Path& path, std::int64_t limit, const Progress& progress) {
    std::string bytes;
    readBlocks(path, limit, progress, [&](const QByteArray& block, qint64 size) {
        bytes.reserve(size);
        bytes.append(block.constData(), block.size());
    });
    return bytes;
}

std::string readText(const Path& path, std::int64_t limit, const Progress& progress, const std::string& encoding) {
    const std::string name = encoding.empty() ? "UTF-8" : encoding;
    std::string text;
    QStringDecoder decoder;
    // It keeps the first half of a surrogate pair at the end of a block until the second comes.
    QStringEncoder encoder(QStringConverter::Utf8);
    readBlocks(path, limit, progress, [&](const QByteArray& block, qint64 size) {
        if (!decoder.isValid()) {
            const auto marked = QStringConverter::encodingForData(block);
            decoder = marked ? QStringDecoder(*marked) : QStringDecoder(name.c_str());
        }
        if (!decoder.isValid())
            throw EncodingError("There is no encoding \"{:.40}\". Try a name such as windows-1252 or GBK.", name);
        text.reserve(size);
        text += QByteArray(encoder(QString(decoder(block)))).toStdString();
        const Message refusal("{} is not {} text. Save it as UTF-8 (from a spreadsheet: as \"CSV UTF-8\").",
                              path.string(), name);
        if (text.find('\0', text.size() - std::min<size_t>(text.size(), blockBytes)) != text.npos)
            throw InputError(refusal);
        if (decoder.hasError())
            throw EncodingError(refusal);
    });
    return text;
}

void writeAtomically(const Path& path, std::string_view bytes, const Progress& progress) {
    Output output(path);
    for (size_t done = 0; done < bytes.size(); done += blockBytes) {
        progress.reach(static_cast<double>(done), static_cast<double>(bytes.size()));
        output.write(bytes.substr(done, blockBytes));
    }
    progress.check();
    output.commit();
}

void copyAtomically(const Path& from, const Path& to) {
    Output output(to);
    readBlocks(from, std::numeric_limits<std::int64_t>::max(), {}, [&](const QByteArray& block, qint64 /*size*/) {
        output.write({block.constData(), static_cast<size_t>(block.size())});
    });
    output.commit();
}

void requireWritable(const Path& path) {
    std::error_code ignored;
    const Path whole = std::filesystem::absolute(path, ignored);
    const QFileInfo file(nameOf(whole));
    if (!std::filesystem::is_directory(whole.parent_path(), ignored))
        throw InputError("Cannot write {}: its folder does not exist.", path.string());
    try {
        // Opening a pipe only to close it would tell its reader that all is over.
        if (!isStream(path))
            Output(path).write("?");
        else if (!file.isWritable())
            throw JobError("Cannot write {}: Permission denied.", path.string());
    } catch (const JobError& error) {
        throw InputError(error.message());
    }
}

void requireWritableFolder(const Path& folder, std::span<const std::string_view> names) {
    std::error_code error;
    // So that no folder is made under a name that its files cannot have.
    nameOf(std::filesystem::absolute(folder, error));
    if (std::filesystem::create_directories(folder, error); error)
        throw InputError("Cannot make the folder {}: {}.", folder.string(), error.message());
    for (const std::string_view name : names)
        requireWritable(folder / name);
}

std::optional<FileStamp> stampOf(const Path& path) {
    std::error_code error;
    const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
    if (error)
        return std::nullopt;
    const auto modified = std::filesystem::last_write_time(path, error).time_since_epoch();
    return FileStamp{bytes, std::chrono::duration_cast<std::chrono::microseconds>(modified).count()};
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
