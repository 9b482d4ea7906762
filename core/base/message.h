#pragma once

#include <fmt/core.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace odescope {

class Message;

/// How a Message keeps an argument: numbers and messages as they are, and all else as the text that it prints as.
template <class T, class Plain = std::remove_cvref_t<T>>
using Kept = std::conditional_t<std::integral<Plain>, std::int64_t,
                                std::conditional_t<std::floating_point<Plain>, double, std::string>>;

/// Something to tell the user, kept as an id with arguments until it is shown, and so translatable.
///
/// The id is the English text, with fmt's `{}` for each argument; the compiler checks that they fit. It must be a
/// literal, since it is not copied. Arguments are never translated, unless they are messages themselves. Write whole
/// sentences, and join them with then(): a translator cannot fit a fragment into a sentence that it does not see.
class Message {
public:
    /// Gives the pattern for an id in some language. `count` is that of a counted() message.
    using Translator = std::function<std::string(std::string_view id, std::optional<std::int64_t> count)>;

    /// Says nothing.
    Message() = default;
    template <class... Args>
    explicit Message(fmt::format_string<Kept<Args>...> id, const Args&... arguments) {
        const fmt::string_view text = id;
        id_ = {text.data(), text.size()};
        (add(arguments), ...);
    }
    /// For a text whose words depend on a number. In both English forms, `%n` stands for it.
    template <class... Args>
    static Message counted(std::int64_t count, fmt::format_string<Kept<Args>...> one,
                           fmt::format_string<Kept<Args>...> many, const Args&... arguments) {
        Message message(count == 1 ? one : many, arguments...);
        message.count_ = count;
        return message;
    }
    /// Text that is not the program's own, such as a file's name or another program's complaint.
    static Message verbatim(std::string_view text);
    /// The sentences one after the other.
    static Message joined(std::span<const Message> sentences);

    /// This sentence, and then that one. Either may be empty.
    Message then(const Message& next) const;
    bool empty() const { return id_.empty(); }
    std::string english() const { return inWords({}); }
    /// Where a translation does not fit the arguments, the English stands in for it.
    std::string inWords(const Translator& translate) const;
    bool operator==(const Message&) const = default;

private:
    /// An index into `nested_`.
    enum class Nested : size_t {};

    template <class T>
    void add(const T& value) {
        if constexpr (std::same_as<T, Message>) {
            arguments_.emplace_back(Nested{nested_.size()});
            nested_.push_back(value);
        } else if constexpr (std::same_as<Kept<T>, std::string>) {
            arguments_.emplace_back(fmt::vformat("{}", fmt::make_format_args(value)));
        } else {
            arguments_.emplace_back(static_cast<Kept<T>>(value));
        }
    }

    std::string_view id_;
    std::optional<std::int64_t> count_;
    std::vector<std::variant<std::int64_t, double, std::string, Nested>> arguments_;
    std::vector<Message> nested_;
};

using Messages = std::vector<Message>;

} // namespace odescope
