#include "core/io/tables/table_times.h"

#include "core/base/grid.h"
#include "core/io/tables/dates.h"

#include <QRegularExpression>

#include <cmath>
#include <unordered_map>

namespace odescope {
namespace {

bool matches(std::string_view name, const QRegularExpression& pattern) {
    return pattern.match(QString::fromStdString(foldedCase(name))).hasMatch();
}

Times readDates(const Table& table, int column) {
    Times times{std::vector(table.rows(), std::nan("")), true};
    std::optional<DateOrder> evident;
    std::vector<int> doubtful;
    for (int row = 0; row < table.rows(); ++row) {
        const std::string_view text = table.cell(row, column);
        if (isMissing(text))
            continue;
        const std::optional<double> dayFirst = parseDate(text, DateOrder::DayFirst);
        const bool yearFirst = text.find_first_not_of("0123456789") == 4;
        const std::optional<double> monthFirst = yearFirst ? dayFirst : parseDate(text, DateOrder::MonthFirst);
        if (!dayFirst && !monthFirst)
            throw InputError("At {}, \"{:.40}\" is neither a number nor a date such as 2024-03-31.",
                             table.locate(row, column), text);
        times.values[row] = dayFirst ? *dayFirst : *monthFirst;
        if (dayFirst && monthFirst) {
            if (dayFirst != monthFirst)
                doubtful.push_back(row);
        } else if (const DateOrder own = dayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
                   std::exchange(evident, own).value_or(own) != own) {
            throw InputError("At {}, \"{:.40}\" has its day and month the other way round than an earlier date.",
                             table.locate(row, column), text);
        }
    }
    for (const int row : doubtful)
        times.values[row] = *parseDate(table.cell(row, column), evident.value_or(DateOrder::DayFirst));
    if (!evident && !doubtful.empty())
        times.doubt =
            Message("At {}, the date \"{:.40}\" could have its day or its month first. Write dates as 2024-03-31.",
                    table.locate(doubtful[0], column), table.cell(doubtful[0], column));
    return times;
}

} // namespace

Times readTimes(const Table& table, int column) {
    int row = 0;
    while (row + 1 < table.rows() && isMissing(table.cell(row, column)))
        ++row;
    const bool packed = foldedCase(table.names()[column]) == "date" && table.cell(row, column).size() == 8 &&
                        parseDate(table.cell(row, column));
    return isNumber(table.cell(row, column)) && !packed ? Times{table.numbers(column)} : readDates(table, column);
}

bool isNamedLikeTime(std::string_view name) {
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(t|time|date|year|datetime|timestamp)( ?[(\[].*[)\]])?$|^time[_ /](s|ms|sec|min|h|days?)$)"));
    return matches(name, pattern);
}

bool isNamedLikeSeries(std::string_view name) {
    static const QRegularExpression pattern(QStringLiteral("^(id|(series|subject|trajectory)([_ ]?id)?)$"));
    return matches(name, pattern);
}

SeriesRows groupRows(const Table& table, std::optional<int> seriesColumn, const Times& times) {
    SeriesRows series;
    std::unordered_map<std::string_view, int> indices;
    for (int row = 0; row < table.rows(); ++row) {
        if (std::isnan(times.values[row]))
            continue;
        const std::string_view name = seriesColumn ? table.cell(row, *seriesColumn) : "";
        if (seriesColumn && name.empty())
            throw InputError("The series is missing at {}.", table.locate(row, *seriesColumn));
        const auto [entry, isNew] = indices.try_emplace(name, count(series.names));
        if (isNew) {
            series.names.emplace_back(name);
            series.rows.emplace_back();
        }
        series.rows[entry->second].push_back(row);
    }
    return series;
}

} // namespace odescope
