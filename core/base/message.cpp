#include "core/base/message.h"

#include <fmt/args.h>
#include <fmt/format.h>

namespace odescope {

Message Message::verbatim(std::string_view text) {
    return text.empty() ? Message() : Message("{}", text);
}

Message Message::joined(std::span<const Message> sentences) {
    Message all;
    for (const Message& sentence : sentences)
        all = all.then(sentence);
    return all;
}

Message Message::then(const Message& next) const {
    // Not every language puts a space between sentences, so this is translated too.
    return empty() ? next : next.empty() ? *this : Message("{} {}", *this, next);
}

std::string Message::inWords(const Translator& translate) const {
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (const auto& argument : arguments_)
        std::visit(
            [&]<class T>(const T& value) {
                if constexpr (std::same_as<T, Nested>)
                    values.push_back(nested_[static_cast<size_t>(value)].inWords(translate));
                else
                    values.push_back(value);
            },
            argument);
    const auto filled = [&](std::string pattern) {
        for (size_t at = 0; count_ && (at = pattern.find("%n", at)) != std::string::npos;)
            pattern.replace(at, 2, std::to_string(*count_));
        return fmt::vformat(pattern, values);
    };
    if (!translate || empty())
        return filled(std::string(id_));
    try {
        return filled(translate(id_, count_));
    } catch (const fmt::format_error&) {
        return filled(std::string(id_));
    }
}

} // namespace odescope
