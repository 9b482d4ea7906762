#pragma once

#include "core/base/errors.h"
#include "core/base/progress.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace odescope {

using Path = std::filesystem::path;

/// The whole file. Throws InputError, naming the file, if it cannot be read or has more than `limit` bytes. Throws
/// Cancelled if `progress` asks it to stop.
std::string readBytes(const Path& path, std::int64_t limit, const Progress& progress = {});

/// A file is text, but not in the encoding under which it was read.
struct EncodingError : InputError {
    using InputError::InputError;
};

/// The file as UTF-8. A byte order mark decides its encoding, or else the name `encoding`, or else it is UTF-8. Throws
/// EncodingError if that is wrong, and InputError if it is no text or where readBytes() would.
std::string readText(const Path& path, std::int64_t limit, const Progress& progress = {},
                     const std::string& encoding = {});

/// Replaces the file at once or not at all; a pipe or a device is written to as it is. Throws JobError with the cause.
/// The folder must exist. A name that is not UTF-8 throws InputError, and a stop throws Cancelled.
void writeAtomically(const Path& path, std::string_view bytes, const Progress& progress = {});
/// The same with the content of another file, of any size.
void copyAtomically(const Path& from, const Path& to);

/// Throws InputError with the cause unless the file could be written now. Long work asks this first.
void requireWritable(const Path& path);
/// Makes the folder if there is none. Throws InputError with the cause unless it takes files of these names.
void requireWritableFolder(const Path& folder, std::span<const std::string_view> names);

/// Tells one content of a file from the next, without reading it.
struct FileStamp {
    std::int64_t bytes = 0;
    std::int64_t modified = 0; ///< in microseconds of the file system's clock
    bool operator==(const FileStamp&) const = default;
};

/// None unless the path leads to a regular file.
std::optional<FileStamp> stampOf(const Path& path);

/// A name for a file that accompanies `path`, with another extension, and a number if that name is taken.
Path unusedBeside(const Path& path, std::string_view extension);

/// The extension with its dot, in lower case; empty if there is none.
std::string extensionOf(const Path& path);

/// For comparing names whatever their letter case, in any script.
std::string foldedCase(std::string_view text);

} // namespace odescope
