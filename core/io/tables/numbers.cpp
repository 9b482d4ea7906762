#include "core/io/tables/numbers.h"

#include "core/data/dataset.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace odescope {
namespace {

std::optional<double> parsePlain(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

} // namespace

std::optional<double> parseNumber(std::string_view text, DecimalMark mark) {
    const bool point = mark == DecimalMark::Point;
    if (point || text.find('.') == text.npos)
        if (const auto value = parsePlain(text))
            return value;

    std::string plain = takePrefix(text, "-") || takePrefix(text, "\u2212") ? "-" : "";
    if (plain.empty())
        takePrefix(text, "+");
    const std::string_view first = takeDigits(text);
    plain += first;
    const std::array<std::string_view, 6> groupMarks{point ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    bool grouped = false;
    while (std::ranges::any_of(groupMarks, [&](std::string_view group) { return takePrefix(text, group); })) {
        const std::string_view group = takeDigits(text);
        if (group.size() != 3 || first.empty() || first.size() > 3 || first.front() == '0')
            return std::nullopt;
        plain += group;
        grouped = true;
    }
    if (takePrefix(text, point ? "." : ",")) {
        const std::string_view decimals = takeDigits(text);
        if (decimals.empty())
            return std::nullopt;
        (plain += '.') += decimals;
    }
    // Nobody groups the digits before an exponent.
    if (!text.empty() && (grouped || (text.front() != 'e' && text.front() != 'E')))
        return std::nullopt;
    return parsePlain(plain += text);
}

std::optional<double> anyNumber(std::string_view text) {
    const auto value = parseNumber(text, DecimalMark::Point);
    return value ? value : parseNumber(text, DecimalMark::Comma);
}

bool isNumber(std::string_view text) {
    return anyNumber(text).has_value();
}

bool isMissing(std::string_view text) {
    constexpr std::array<std::string_view, 17> words{"",     "?",    "NA",   "na",   "N/A",      "n/a",
                                                     "#N/A", "#NA",  "#NV",  "NaN",  "nan",      "NAN",
                                                     "NaT",  "NULL", "null", "<NA>", missingWord};
    // A spreadsheet's errors, such as #DIV/0!, #NAME? or #WERT!, in any of its languages.
    const bool isError =
        text.size() > 3 && text.front() == '#' && (text.back() == '!' || text.back() == '?') &&
        std::ranges::none_of(text, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
    return isError || text.starts_with("Err:5") || std::ranges::find(words, text) != words.end();
}

bool isMissingNumber(std::string_view text) {
    constexpr std::array<std::string_view, 12> words{"-",    "--",   "\u2013", "\u2014",  ".",    "..",
                                                     "None", "none", "Null",   "missing", "n.a.", "N.A."};
    return isMissing(text) || std::ranges::find(words, text) != words.end();
}

} // namespace odescope
