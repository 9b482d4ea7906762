#pragma once

#include "core/base/message.h"

namespace odescope {

/// The message as UTF-8, in the language of the QTranslators that the application has installed. They are asked for its
/// id in the context "Message". Without any, it is English.
std::string inWords(const Message& message);

} // namespace odescope
