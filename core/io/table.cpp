#include "core/io/table.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/config/limits.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace odescope {
namespace {

constexpr size_t sampleBytes = 1U << 18U;
constexpr int sampleRows = 200;

/// The commonest width; of two as common, the larger.
int usualWidth(const CsvRows& rows) {
    std::map<int, int> tally;
    for (int row = 0; row < std::min(rows.size(), sampleRows); ++row)
        ++tally[rows.width(row)];
    std::pair best{0, 0};
    for (const auto& [width, times] : tally)
        best = std::max(best, {times, width});
    return best.second;
}

/// The right separator gives rows of one width, full of numbers.
char chooseSeparator(std::string_view text) {
    char best = '\t';
    double bestScore = 0;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        const CsvRows rows(text.substr(0, sampleBytes), separator, false);
        const int width = usualWidth(rows);
        double score = 0;
        for (int row = 0; row < std::min(rows.size(), sampleRows) && width > 1; ++row)
            for (int column = 0; column < width && rows.width(row) == width; ++column)
                score += (isNumber(rows.cell(row, column)) ? 1.0 : separator == ' ' ? 0 : 0.05) / width;
        if (score > bestScore * 1.001) {
            best = separator;
            bestScore = score;
        }
    }
    return best;
}

int distinctCells(const CsvRows& rows, int row) {
    std::set<std::string_view> cells{""};
    for (int column = 0; column < rows.width(row); ++column)
        cells.insert(rows.cell(row, column));
    return count(cells) - 1;
}

} // namespace

int targetRank(std::string_view name) {
    constexpr std::array<std::string_view, 9> words{"response", "outcome", "diagnosis", "category", "species",
                                                    "class",    "target",  "labels",    "label"};
    const auto* const found = std::ranges::find(words, foldedCase(name));
    return found == words.end() ? 0 : static_cast<int>(found - words.begin()) + 1;
}

Table::Table(std::string_view text) {
    separator_ = chooseSeparator(text.size() < sampleBytes ? std::string(text) + '\n' : text.substr(0, sampleBytes));
    cells_ = CsvRows(text, separator_);
    if (cells_.size() == 0)
        throw InputError("The table is empty.");
    findHeader(usualWidth(cells_));
    if (rows() == 0)
        throw InputError("The table has no rows of numbers under its header.");
    for (int row = 0; row < rows(); ++row)
        if (cells_.width(firstRow_ + row) > columns())
            throw InputError("Line {} has {} cells, but the table has {} columns.", cells_.line(firstRow_ + row),
                             cells_.width(firstRow_ + row), columns());
}

Table Table::read(const Path& path) {
    const std::string text = readText(path, limits::fileBytes);
    try {
        return Table(text);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.what());
    }
}

bool Table::looksLikeHeader(int row, const std::vector<bool>& numeric) const {
    bool words = false;
    bool counting = cells_.width(row) >= 3;
    const int skipped = cells_.cell(row, 0).empty() ? 1 : 0;
    for (int column = 0; column < cells_.width(row); ++column) {
        const std::string_view cell = cells_.cell(row, column);
        const bool isNumeric = column >= count(numeric) || numeric[column];
        if (isNumber(cell) && cell.find_first_of(".,") != cell.npos && cells_.width(row) == count(numeric))
            return false;
        words |= (isNumeric && !isMissing(cell) && !isNumber(cell)) || targetRank(cell) > 0;
        counting &= column < skipped || cell == std::to_string(column - skipped);
    }
    // pandas names bare columns 0, 1, 2…; among whole numbers that could be data, unless an index gives it away.
    bool fractionsFollow = false;
    for (int column = 0; row + 1 < cells_.size() && column < cells_.width(row + 1); ++column)
        fractionsFollow |= cells_.cell(row + 1, column).find_first_of(".,") != std::string_view::npos;
    return words || (row == 0 && counting && (fractionsFollow || skipped == 1)) ||
           std::ranges::none_of(numeric, std::identity());
}

void Table::findHeader(int width) {
    const int sampled = std::min(cells_.size(), sampleRows);
    std::vector<bool> numeric(width);
    for (int column = 0; column < width; ++column) {
        int numbers = 0;
        for (int row = sampled / 2; row < sampled; ++row)
            numbers += isNumber(cells_.cell(row, column)) ? 1 : 0;
        numeric[column] = 2 * numbers >= sampled - sampled / 2;
    }

    // Of the lines of words at the top, the header is the one that names the most columns. Titles stand above it.
    int header = -1;
    int data = 0;
    const auto fullness = [&](int row) {
        return cells_.width(row) > width + 1 ? 0 : std::min(distinctCells(cells_, row), width);
    };
    for (; data < sampled && (looksLikeHeader(data, numeric) ||
                              (width > 2 && distinctCells(cells_, data) == 1 && cells_.width(data) == 1));
         ++data)
        if (header < 0 || fullness(data) > fullness(header) || (width == 1 && data == header + 1))
            header = data;
    const bool isTitle = header >= 0 && cells_.width(header) == 1 && width > 1;
    if (isTitle && width == 2 && separator_ == ',' && data < cells_.size() &&
        isNumber(fmt::format("{},{}", cells_.cell(data, 0), cells_.cell(data, 1))))
        throw InputError("Line {} could be one number with a decimal comma, or two columns under a title. Use "
                         "decimal points, or name both columns.",
                         cells_.line(data));
    hasHeader_ = header >= 0 && !isTitle;
    firstRow_ = hasHeader_ ? header + 1 : data;
    titleLines_ = hasHeader_ ? header : data;
    if (hasHeader_)
        takeNames(header, width);
    for (int column = 0; !hasHeader_ && column < width; ++column)
        names_.push_back(fmt::format("column{}", column + 1));
}

void Table::takeNames(int headerRow, int width) {
    for (int column = 0; column < cells_.width(headerRow); ++column)
        names_.emplace_back(cells_.cell(headerRow, column));
    // numpy writes its header as a comment.
    if (names_[0] == "#" && columns() > width)
        names_.erase(names_.begin());
    else if (names_[0].starts_with("# "))
        names_[0].erase(0, 2);
    // R leaves the row names without a heading.
    if (columns() == width - 1 && rows() > 1 && cell(0, 0) == "1" && cell(1, 0) == "2")
        names_.insert(names_.begin(), "");
    if (columns() < width && rows() > 0)
        throw InputError("The header on line {} names {} columns, but the rows have {}.", cells_.line(headerRow),
                         columns(), width);
    std::set<std::string_view> seen;
    for (const std::string& name : names_)
        if (!name.empty() && !seen.insert(name).second)
            throw InputError("Two columns are named \"{:.60}\".", name);
}

std::string Table::locate(int row, int column) const {
    const bool named = hasHeader_ && !names_[column].empty();
    return fmt::format("line {}, column {}", cells_.line(firstRow_ + row),
                       named ? fmt::format("\"{:.60}\"", names_[column]) : std::to_string(column + 1));
}

std::optional<int> Table::find(std::string_view name) const {
    if (const auto exact = std::ranges::find(names_, name); exact != names_.end())
        return static_cast<int>(exact - names_.begin());
    const auto alike = [folded = foldedCase(name)](const std::string& other) { return foldedCase(other) == folded; };
    if (std::ranges::count_if(names_, alike) != 1)
        return std::nullopt;
    return static_cast<int>(std::ranges::find_if(names_, alike) - names_.begin());
}

bool Table::isNumeric(int column) const {
    int balance = 0;
    int seen = 0;
    for (int row = 0; row < rows(); row += 1 + rows() / sampleRows) {
        if (isMissing(cell(row, column)))
            continue;
        ++seen;
        balance += isNumber(cell(row, column)) ? 1 : -1;
    }
    return seen > 0 && balance >= 0;
}

std::optional<DecimalMark> Table::evidentMark(int column) const {
    for (int row = 0; row < rows(); ++row) {
        const std::string_view text = cell(row, column);
        if (text.find_first_of(".,") == text.npos)
            continue;
        const bool point = parseNumber(text, DecimalMark::Point).has_value();
        if (point != parseNumber(text, DecimalMark::Comma).has_value())
            return point ? DecimalMark::Point : DecimalMark::Comma;
    }
    return std::nullopt;
}

DecimalMark Table::markOf(int column) const {
    if (const auto mark = evidentMark(column))
        return *mark;
    // Only cells such as 1,234 or 1.234 are left. The other columns may show how the file writes its numbers.
    for (int row = 0; row < rows(); ++row) {
        const std::string_view text = cell(row, column);
        if (text.find_first_of(".,") == text.npos || !isNumber(text))
            continue;
        const bool hasComma = text.find(',') != text.npos;
        if (!hasComma && separator_ == ',')
            break;
        for (int other = 0; other < columns(); ++other)
            if (const auto mark = evidentMark(other))
                return *mark;
        if (!hasComma && separator_ != ';')
            break;
        throw InputError("At {}, \"{}\" could be a decimal or a number of thousands. Save the numbers without "
                         "thousands separators, and with more or fewer than three decimals.",
                         locate(row, column), text);
    }
    return DecimalMark::Point;
}

std::vector<double> Table::numbers(int column) const {
    const DecimalMark mark = markOf(column);
    std::vector<double> values(rows());
    for (int row = 0; row < rows(); ++row) {
        const std::string_view text = cell(row, column);
        const std::optional<double> value = parseNumber(text, mark);
        if (value && std::abs(*value) <= 1e100)
            values[row] = *value;
        else if (value)
            throw InputError("At {}, {:.40} is past the limit of 1e100.", locate(row, column), text);
        else if (isMissing(text))
            throw InputError("A value is missing at {}. Fill it in, or remove the row.", locate(row, column));
        else if (isNumber(text))
            throw InputError("At {}, \"{:.40}\" has another decimal mark than the rest of the column.",
                             locate(row, column), text);
        else
            throw InputError("At {}, \"{:.40}\" is not a finite number.", locate(row, column), text);
    }
    return values;
}

} // namespace odescope
