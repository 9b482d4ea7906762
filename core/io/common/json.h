#pragma once

#include "core/base/errors.h"
#include "core/schema/setting.h"

#include <nlohmann/json.hpp>

/// JSON stays at the edges: only readers and writers include this heavy header.
namespace odescope {

using Json = nlohmann::json;

/// Throws InputError with the line of a syntax error, a repeated key, or nesting past the limit.
Json parseJson(std::string_view text);

/// Throws InputError unless the value is a whole number in the range. The library's own conversion would cut or wrap
/// it.
std::int64_t wholeNumber(const Json& value, std::int64_t least, std::int64_t most);

/// All settings as nested objects, with defaults resolved. Empty texts and lists of names are left out, as are an unset
/// generator and image size.
/// So are quiet settings at their default, unless it shall be `complete`.
Json toJson(const Experiment& experiment, bool complete = false);
/// Sets the keys that the object `json` has, nested or dotted. A new `data.file` clears `data.generator`, and the
/// reverse. Throws InputError for an unknown key or a value that is not allowed; keys before it stay set.
/// It returns those keys.
SettingKeys applyJson(const Json& json, Experiment& experiment);

/// Runs a reader. If it throws InputError or finds JSON of another shape, throws an InputError that begins with the
/// `subject`: the file, or the part of it, that was being read.
template <class Reader>
auto reading(const Message& subject, const Reader& reader) {
    try {
        return reader();
    } catch (const InputError& error) {
        const std::string name = subject.english();
        if (std::string_view(error.what()).find(name) != std::string_view::npos && name.size() > 3)
            throw;
        throw InputError("{}: {}", subject, error.message());
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw InputError("{} is damaged: {}.", subject, cause.substr(cause.find(' ') + 1));
    }
}

/// The same for a subject that has a name.
template <class Reader>
auto reading(std::string_view name, const Reader& reader) {
    return reading(Message::verbatim(name), reader);
}

} // namespace odescope
