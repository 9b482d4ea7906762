#pragma once

#include "core/base/errors.h"
#include "core/config/experiment.h"

#include <nlohmann/json.hpp>

/// JSON stays at the edges: only readers and writers include this heavy header.
namespace odescope {

using Json = nlohmann::json;

/// Throws InputError with the line of a syntax error, a repeated key, or nesting past the limit.
Json parseJson(std::string_view text);

/// Throws InputError unless the value is a whole number in the range. The library's own conversion would cut or wrap
/// it.
std::int64_t wholeNumber(const Json& value, std::int64_t least, std::int64_t most);

Json toJson(const Experiment& experiment);
/// Sets the keys that `json` has.
void applyJson(const Json& json, Experiment& experiment);

/// Runs a reader, and puts the name of what it reads before any complaint.
template <class Reader>
auto reading(std::string_view name, const Reader& reader) {
    try {
        return reader();
    } catch (const InputError& error) {
        const std::string_view message = error.what();
        if (message.find(name) != std::string_view::npos && name.size() > 3)
            throw;
        throw InputError("{}: {}", name, message);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw InputError("{} is damaged: {}.", name, message.substr(message.find(' ') + 1));
    }
}

} // namespace odescope
