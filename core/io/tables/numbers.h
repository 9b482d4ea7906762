#pragma once

#include <optional>
#include <string_view>

namespace odescope {

/// The decimal mark. The other one, a space or an apostrophe may group the thousands.
enum class DecimalMark { Point, Comma };

/// A finite number as people type it, whatever the locale. None unless the whole text is one.
std::optional<double> parseNumber(std::string_view text, DecimalMark mark);

/// With either mark; where both fit, the point.
std::optional<double> anyNumber(std::string_view text);
bool isNumber(std::string_view text);

/// Empty, or one of the usual ways to say that a value is missing.
bool isMissing(std::string_view text);
/// The same among numbers, where a dash or "None" cannot be a category.
bool isMissingNumber(std::string_view text);

} // namespace odescope
