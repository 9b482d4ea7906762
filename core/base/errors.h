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

} // namespace odescope
