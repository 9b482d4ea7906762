#include "core/io/tables/table.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/config/limits.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace odescope {

namespace {

char separatorOf(std::string_view text, const ReaderSettings& settings) {
    const std::string name = foldedCase(settings.separator);
    if (name.empty() || name == "auto")
        return chooseSeparator(text);
    if (name == "tab" || name == "\\t")
        return '\t';
    if (name == "space")
        return ' ';
    if (name.size() != 1 || name.find_first_of("\"\r\n") != name.npos)
        throw InputError("data.separator is \"{:.40}\", but must be one character such as ; or else tab or space.",
                         settings.separator);
    return settings.separator[0];
}

std::optional<DecimalMark> markNamed(const std::string& name) {
    if (name.empty() || name == "auto")
        return std::nullopt;
    if (name != "." && name != ",")
        throw InputError("data.decimal is \"{:.40}\", but must be \".\" or \",\".", name);
    return name == "." ? DecimalMark::Point : DecimalMark::Comma;
}

} // namespace

Table::Table(std::string_view text, const Progress& progress, const ReaderSettings& settings)
    : Table(settings, withoutLines(text, settings.skip), progress) {
    if (settings.skip > 0)
        layout_.notes.push_back(Message::counted(settings.skip, "%n line is left out, as data.skip says.",
                                                 "%n lines are left out, as data.skip says."));
    setCategorical(settings.categorical);
}

void Table::setCategorical(const Names& names) {
    categorical_.clear();
    // A table for predictions may lack some of these columns, so it is the importer that insists on them.
    for (const std::string& name : names)
        if (const auto column = find(name))
            categorical_.push_back(*column);
}

Table::Table(const ReaderSettings& settings, std::string_view rest, const Progress& progress)
    : separator_(separatorOf(rest, settings)), cells_(rest, separator_, true, progress, settings.skip + 1),
      mark_(markNamed(settings.decimal)) {
    if (cells_.size() == 0)
        throw settings.skip > 0 ? InputError("data.skip leaves nothing of the table.")
                                : InputError("The table is empty.");
    layout_ = findLayout(cells_, rest, separator_, settings.header);
    if (rows() == 0)
        throw InputError("The table has no rows of numbers under its header.");
    for (int row = layout_.firstRow; row < layout_.endRow; ++row)
        if (cells_.width(row) > columns())
            throw InputError(Message::counted(columns(), "Line {} has {} cells, but the table has %n column.",
                                              "Line {} has {} cells, but the table has %n columns.", cells_.line(row),
                                              cells_.width(row)));
}

Table Table::read(const Path& path, const Progress& progress, const ReaderSettings& settings) {
    constexpr std::array<std::string_view, 7> binary{".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".npy", ".npz"};
    if (std::ranges::count(binary, extensionOf(path)) > 0)
        throw InputError("{} is a kind of table that Odescope does not read. Save it as CSV.", path.string());
    std::string text;
    try {
        text = readText(path, limits::fileBytes, progress.part(0, 0.2), settings.encoding);
    } catch (const EncodingError& error) {
        throw EncodingError(error.message().then(Message("For a table, data.encoding names its encoding.")));
    }
    try {
        return Table(text, progress.part(0.2, 1), settings);
    } catch (const InputError& error) {
        throw InputError("{}: {}", path.string(), error.message());
    }
}

Message Table::locate(int row, int column) const {
    const int line = cells_.line(layout_.firstRow + row);
    return hasHeader() && !names()[column].empty() ? Message("line {}, column \"{:.60}\"", line, names()[column])
                                                   : Message("line {}, column {}", line, column + 1);
}

std::optional<int> Table::find(std::string_view name) const {
    if (const auto exact = std::ranges::find(names(), name); exact != names().end())
        return static_cast<int>(exact - names().begin());
    const auto alike = [folded = foldedCase(name)](const std::string& other) { return foldedCase(other) == folded; };
    if (std::ranges::count_if(names(), alike) != 1)
        return std::nullopt;
    return static_cast<int>(std::ranges::find_if(names(), alike) - names().begin());
}

bool Table::isNumeric(int column) const {
    if (std::ranges::count(categorical_, column) > 0)
        return false;
    int numberCells = 0;
    int wordCells = 0;
    std::set<std::string_view> numbers;
    std::set<std::string_view> words;
    const int stride = 1 + rows() / sampleRows;
    for (int first = 0; first < rows(); first += stride) {
        // A column may have few values among its gaps.
        int row = first;
        while (row + 1 < std::min(first + stride, rows()) && isMissing(cell(row, column)))
            ++row;
        const std::string_view text = cell(row, column);
        if (isMissing(text))
            continue;
        const bool number = isNumber(text);
        ++(number ? numberCells : wordCells);
        (number ? numbers : words).insert(text);
    }
    // A few values such as 2, 3, 4 and 5more are categories, but a word that is rare among them is a mistake.
    if (numbers.size() + words.size() <= 10 && wordCells >= std::max(3, numberCells / 20))
        return false;
    // Many values beside a frequent "n.d." are measurements with gaps, and not so many categories.
    return !numbers.empty() && (numberCells >= wordCells || numbers.size() > 8 * words.size());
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

bool Table::hasPlainHundreds(int column) const {
    for (int row = 0; row < rows(); ++row)
        if (const std::string_view text = cell(row, column);
            text.size() == 3 && text.find_first_not_of("0123456789") == text.npos)
            return true;
    return false;
}

DecimalMark Table::markOf(int column) const {
    if (const auto mark = mark_ ? mark_ : evidentMark(column))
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
        if (!hasComma && separator_ != ';' && !hasPlainHundreds(column))
            break;
        throw InputError(
            "At {}, \"{}\" could be a decimal or a number of thousands. Set data.decimal to the file's decimal mark.",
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
        else if (isMissingNumber(text))
            values[row] = std::nan("");
        else if (isNumber(text))
            throw InputError("At {}, \"{:.40}\" has another decimal mark than the rest of the column.",
                             locate(row, column), text);
        else
            throw InputError(
                Message("At {}, \"{:.40}\" is not a finite number.", locate(row, column), text)
                    .then(cells_.size() > 10 && (row == 0 || row + 1 == rows())
                              ? Message("If that line holds units or a total, remove it.")
                          : cells_.size() > 10
                              ? Message("Empty the cell if it is missing, or name the column in data.categorical.")
                              : Message()));
    }
    return values;
}

} // namespace odescope
