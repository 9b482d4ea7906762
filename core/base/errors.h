#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace odescope {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> text, Args&&... args)
        : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// A file or setting cannot be used as given.
class InputError : public Error {
public:
    using Error::Error;
};

/// The input was fine, but the work could not be finished.
class JobError : public Error {
public:
    using Error::Error;
};

/// Thrown by work that was asked to stop. It has changed nothing.
class Cancelled : public JobError {
public:
    Cancelled() : JobError("It was cancelled.") {}
};

/// Any failure in words for the user. The standard library's own for a lack of memory is only "std::bad_alloc".
inline std::string explain(const std::exception& failure) {
    return dynamic_cast<const std::bad_alloc*>(&failure)
               ? "There is not enough memory. Close other programs, or use fewer rows or a smaller model."
               : failure.what();
}

} // namespace odescope
