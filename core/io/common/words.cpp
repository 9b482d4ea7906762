#include "core/io/common/words.h"

#include <QCoreApplication>

namespace odescope {

std::string inWords(const Message& message) {
    return message.inWords([](std::string_view id, std::optional<std::int64_t> count) {
        const int n = static_cast<int>(std::min<std::int64_t>(count.value_or(-1), std::numeric_limits<int>::max()));
        return QCoreApplication::translate("Message", std::string(id).c_str(), nullptr, n).toStdString();
    });
}

} // namespace odescope
