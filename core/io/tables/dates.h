#pragma once

#include <optional>
#include <string>

/// Dates as days since the start of 1970, in UTC. A time of day is a fraction.
namespace odescope {

/// Which comes first in a date such as 03/04/2020.
enum class DateOrder { DayFirst, MonthFirst };

/// An ISO date, also as 20240331, or a month, perhaps with a time of day and an offset from UTC. The year may also
/// stand last: behind points the day is then first, and behind slashes or hyphens `order` decides. None unless the
/// whole text is a valid date.
std::optional<double> parseDate(std::string_view text, DateOrder order = DateOrder::DayFirst);

/// ISO text, to the millisecond, and without a time of day at midnight.
std::string dateText(double days);

/// The same day and time so many months later, or the last day of a shorter month.
double monthsLater(double days, int months);

} // namespace odescope
