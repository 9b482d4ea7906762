#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace odescope {

using Path = std::filesystem::path;

/// The whole file. Throws InputError, naming the file, if it cannot be read or has more than `limit` bytes.
std::string readBytes(const Path& path, std::int64_t limit);

/// The file as UTF-8. It must be UTF-8, or carry a byte order mark.
std::string readText(const Path& path, std::int64_t limit);

/// Replaces the file at once or not at all. Throws JobError with the cause.
void writeAtomically(const Path& path, std::string_view bytes);

/// A name for a file that accompanies `path`, with another extension, and a number if that name is taken.
Path unusedBeside(const Path& path, std::string_view extension);

/// With its dot, in lower case.
std::string extensionOf(const Path& path);

/// For comparing names whatever their letter case, in any script.
std::string foldedCase(std::string_view text);

} // namespace odescope
