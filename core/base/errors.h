#pragma once

#include "core/base/message.h"

#include <memory>
#include <stdexcept>

namespace odescope {

/// A failure with a message for the user. what() is that message in English.
class Error : public std::runtime_error {
public:
    explicit Error(const Message& message)
        : std::runtime_error(message.english()), message_(std::make_shared<Message>(message)) {}
    /// As the constructor of Message.
    template <class... Args>
    explicit Error(fmt::format_string<Kept<Args>...> id, const Args&... arguments) : Error(Message(id, arguments...)) {}

    const Message& message() const { return *message_; }

private:
    std::shared_ptr<const Message> message_; ///< shared, since copying an exception must not throw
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

/// What to tell the user of any exception, also of one that the standard library threw.
inline Message explain(const std::exception& failure) {
    if (const auto* const own = dynamic_cast<const Error*>(&failure))
        return own->message();
    return dynamic_cast<const std::bad_alloc*>(&failure)
               ? Message("There is not enough memory. Close other programs, or use fewer rows or a smaller model.")
               : Message::verbatim(failure.what());
}

} // namespace odescope
