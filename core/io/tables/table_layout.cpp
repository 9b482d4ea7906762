#include "core/io/tables/table_layout.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/io/common/files.h"
#include "core/io/tables/numbers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace odescope {
namespace {

constexpr size_t sampleBytes = 1U << 18U;

/// Fewer rows say too little of what is usual in a column.
constexpr int tellingRows = 8;

/// The commonest width; of two as common, the larger. Empty cells at the ends of the rows count
/// where some line fills them.
int usualWidth(const CsvRows& rows) {
    const int sampled = std::min(rows.size(), sampleRows);
    const auto commonest = [&](int (CsvRows::*widthOf)(int) const) {
        std::map<int, int> tally;
        for (int row = 0; row < sampled; ++row)
            ++tally[(rows.*widthOf)(row)];
        std::pair best{0, 0};
        for (const auto& [width, times] : tally)
            best = std::max(best, {times, width});
        return best.second;
    };
    const int written = commonest(&CsvRows::writtenWidth);
    int width = commonest(&CsvRows::width);
    for (int row = 0; row < sampled; ++row)
        if (rows.writtenWidth(row) == written)
            width = std::max(width, rows.width(row));
    return width;
}

bool hasFraction(std::string_view cell) {
    return cell.find_first_of(".,") != cell.npos && isNumber(cell);
}

bool rises(const std::vector<double>& numbers) {
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

/// Tells titles and the header from the rows, by the first few hundred lines.
class LayoutFinder {
public:
    LayoutFinder(const CsvRows& cells, std::string_view text, char separator)
        : cells_(cells), text_(text), separator_(separator), width_(usualWidth(cells)),
          sampled_(std::min(cells.size(), sampleRows)), numeric_(width_) {
        for (int column = 0; column < width_; ++column) {
            int numbers = 0;
            for (int row = sampled_ / 2; row < sampled_; ++row)
                numbers += isNumber(cells.cell(row, column)) ? 1 : 0;
            numeric_[column] = 2 * numbers >= sampled_ - sampled_ / 2;
        }
    }

    TableLayout layout() const {
        requireClosedQuotes();
        // Of the lines at the top, the header is the one that names the most columns. Titles stand above it.
        int header = -1;
        int data = 0;
        for (; data < sampled_ && (isComment(data) || looksLikeHeader(data) || (width_ > 2 && cells_.width(data) == 1));
             ++data)
            if (header < 0 || fullness(data) > fullness(header) || (width_ == 1 && data == header + 1) ||
                (isComment(data) && fullness(data) == width_))
                header = data;
        const bool isTitle =
            header >= 0 && width_ > 1 && (cells_.width(header) == 1 || (isComment(header) && fullness(header) == 0));
        if (isTitle && width_ == 2 && separator_ == ',' && data < cells_.size() &&
            isNumber(fmt::format("{},{}", cells_.cell(data, 0), cells_.cell(data, 1))))
            throw InputError("Line {} could be one number with a decimal comma, or two columns under a title. Use "
                             "decimal points, name both columns, or set data.separator or data.skip.",
                             cells_.line(data));

        TableLayout layout{.endRow = cells_.size(), .hasHeader = header >= 0 && !isTitle};
        layout.firstRow = layout.hasHeader ? header + 1 : data;
        while (layout.endRow > layout.firstRow && isComment(layout.endRow - 1))
            --layout.endRow;
        if (const int titles = layout.hasHeader ? header : data; titles > 0)
            layout.notes.push_back(Message::counted(titles, "%n line at the top is taken for a title.",
                                                    "%n lines at the top are taken for a title."));
        if (layout.endRow < cells_.size())
            layout.notes.push_back(Message::counted(cells_.size() - layout.endRow,
                                                    "%n line at the end is taken for a comment.",
                                                    "%n lines at the end are taken for a comment."));
        layout.names = layout.hasHeader ? namesIn(header) : placeNames();
        if (layout.hasHeader && std::ranges::any_of(layout.names, isNumber))
            layout.notes.push_back(Message(
                "Line {} is taken for the header, although it holds numbers. If it is a row, set data.header=false.",
                cells_.line(header)));
        return layout;
    }

    TableLayout layoutAsTold(bool hasHeader) const {
        requireClosedQuotes();
        return {hasHeader ? 1 : 0, cells_.size(), hasHeader, hasHeader ? namesIn(0) : placeNames(), {}};
    }

private:
    Names placeNames() const {
        Names names;
        for (int column = 0; column < width_; ++column)
            names.push_back(placeName(column));
        return names;
    }

    /// A lone quotation mark opens a cell, which then takes in whole rows until the next one.
    void requireClosedQuotes() const {
        const auto numbersInRow = std::ranges::count(numeric_, true);
        const std::string ends{separator_, '\n', '\r'};
        for (int row = 0; row < cells_.size(); ++row) {
            const bool mayRunOn = row + 1 == cells_.size() || cells_.line(row + 1) > cells_.line(row) + 1;
            for (int column = 0; mayRunOn && column < cells_.width(row); ++column) {
                const std::string_view cell = cells_.cell(row, column);
                int pieces = 0;
                int numbers = 0;
                for (size_t at = 0, end = 0; at < cell.size(); at = end + 1) {
                    end = std::min(cell.find_first_of(ends, at), cell.size());
                    pieces += end > at ? 1 : 0;
                    numbers += isNumber(cell.substr(at, end - at)) ? 1 : 0;
                }
                if (cell.find_first_of("\r\n") != cell.npos && pieces > width_ && numbers >= numbersInRow)
                    throw InputError("A quotation mark on line {} runs on over the next rows. Within a cell, write it "
                                     "twice (\"\"), and put the cell in quotes.",
                                     cells_.line(row));
            }
        }
    }

    /// As numpy writes a header and a footer.
    bool isComment(int row) const {
        const std::string_view first = cells_.cell(row, 0);
        if (separator_ != ' ' || first != "#")
            return numeric_[0] && first.starts_with("# ");
        const std::string_view below = row + 1 < cells_.size() ? cells_.cell(row + 1, 0) : "";
        const bool headsAnIndex = cells_.width(row) == width_ && (below == "0" || below == "1");
        return !headsAnIndex;
    }

    /// How many columns a line names.
    int fullness(int row) const {
        if (isComment(row))
            return cells_.width(row) - (cells_.cell(row, 0) == "#" ? 1 : 0) == width_ ? width_ : 0;
        std::set<std::string_view> names{""};
        for (int column = 0; column < cells_.width(row); ++column)
            names.insert(cells_.cell(row, column));
        return cells_.width(row) > width_ + 1 ? 0 : std::min(count(names) - 1, width_);
    }

    bool recurs(int row, int column) const {
        for (int below = row + 1; below < sampled_; ++below)
            if (cells_.cell(below, column) == cells_.cell(row, column))
                return !cells_.cell(row, column).empty();
        return false;
    }

    /// A cell such as 5more, which its column holds again and again.
    bool isCategory(int row, int column) const {
        int times = 0;
        for (int below = row + 1; below < sampled_; ++below)
            times += cells_.cell(below, column) == cells_.cell(row, column) ? 1 : 0;
        return times >= std::max(2, sampled_ / 20);
    }

    /// A number far from those below it, or a word that is none of the few below it.
    bool isStranger(int row, int column) const {
        if (column >= width_ || sampled_ - row <= tellingRows)
            return false;
        std::set<std::string_view> words;
        std::set<double> numbers;
        for (int below = row + 1; below < sampled_; ++below) {
            words.insert(cells_.cell(below, column));
            if (const auto number = anyNumber(cells_.cell(below, column)))
                numbers.insert(*number);
        }
        const auto own = anyNumber(cells_.cell(row, column));
        if (!own || numbers.empty())
            return 2 * count(words) < sampled_ - row && !recurs(row, column);
        const double span = *numbers.rbegin() - *numbers.begin();
        return *own < *numbers.begin() - span || *own > *numbers.rbegin() + span;
    }

    int strangersIn(int row) const {
        int strangers = 0;
        for (int column = 0; column < cells_.width(row); ++column)
            strangers += isStranger(row, column) ? 1 : 0;
        return strangers;
    }

    std::vector<double> numbersIn(int row) const {
        std::vector<double> numbers;
        for (int column = 0; row < cells_.size() && column < cells_.width(row); ++column)
            if (const auto number = anyNumber(cells_.cell(row, column)))
                numbers.push_back(*number);
        return numbers;
    }

    /// pandas names bare columns 0, 1, 2…, and years and wavelengths name columns too. But such a line could be a row.
    bool namesByNumbers(int row) const {
        std::vector<double> numbers = numbersIn(row);
        // Where pandas has joined a frame of inputs and one of labels, the labels' column is named 0 again.
        if (numbers.size() > 3 && numbers.back() == 0)
            numbers.pop_back();
        const int size = count(numbers);
        if (size < 2 || !rises(numbers))
            return false;
        const double step = numbers[1] - numbers[0];
        const auto uneven = [&](double a, double b) { return std::abs(b - a - step) > 1e-6 * step; };
        const bool even = std::ranges::adjacent_find(numbers, uneven) == numbers.end();
        if (even && numbers[0] == 0 && step == 1 && !hasFractions(row))
            return countsColumns(row, size) || strangersIn(row) > 0;
        const bool looksLikeScale = (even && size >= 3) || (size >= 8 && !rises(numbersIn(row + 1)));
        return looksLikeScale && strangersIn(row) > 0;
    }

    bool hasFractions(int row) const {
        for (int column = 0; row < cells_.size() && column < cells_.width(row); ++column)
            if (hasFraction(cells_.cell(row, column)))
                return true;
        return false;
    }

    /// Whether a line of 0, 1… is unlike the rows below it, although its values are within their range.
    bool countsColumns(int row, int size) const {
        if (cells_.cell(row, 0).empty() || (size >= 6 && !recurs(row, size - 1)))
            return true;
        // Two such cells may well begin the table of a function, whose first column then rises from 0.
        std::vector<double> first;
        for (int below = row; below < sampled_; ++below)
            first.push_back(anyNumber(cells_.cell(below, 0)).value_or(0));
        return hasFractions(row + 1) && (size >= 3 || (!rises(first) && !recurs(row, 0)));
    }

    bool looksLikeHeader(int row) const {
        int words = 0;
        int recurring = 0;
        bool fractions = false;
        bool namesTarget = false;
        bool namesTargetForSure = false;
        for (int column = 0; column < cells_.width(row); ++column) {
            const std::string_view cell = cells_.cell(row, column);
            const bool isWord = !isMissing(cell) && !isNumber(cell) && !isCategory(row, column);
            words += (column >= width_ || numeric_[column]) && isWord ? 1 : 0;
            recurring += recurs(row, column) ? 1 : 0;
            fractions |= hasFraction(cell);
            namesTarget |= targetRank(cell) > 0 && !recurs(row, column);
            namesTargetForSure |= targetRank(cell) > 0 && isStranger(row, column);
        }
        if (std::ranges::none_of(numeric_, std::identity()))
            return recurring == 0 || strangersIn(row) > recurring;
        if (namesTargetForSure || namesByNumbers(row))
            return true;
        if (fractions && cells_.width(row) == width_)
            return false;
        // A first row with a bad cell, which is reported when its column is read.
        const std::vector<double> numbers = numbersIn(row);
        const bool isFaultyRow =
            cells_.width(row) == width_ && count(numbers) > words && !rises(numbers) && 2 * recurring > count(numbers);
        return namesTarget || (words > 0 && !isFaultyRow);
    }

    /// R leaves the row names without a heading. They all differ, and are words, 1, 2…, or in quotes. Any other first
    /// column may just as well be data under a header that lacks a name.
    bool hasRowNames(int first) const {
        std::set<std::string_view> names;
        for (int row = first; row < sampled_; ++row)
            names.insert(cells_.cell(row, 0));
        const auto quoted = [&](int row) {
            return text_.find(fmt::format("\n\"{}\"", cells_.cell(row, 0))) != text_.npos;
        };
        return first + 1 < sampled_ && count(names) == sampled_ - first &&
               (!numeric_[0] || (cells_.cell(first, 0) == "1" && cells_.cell(first + 1, 0) == "2") ||
                (quoted(first) && quoted(first + 1)));
    }

    Names namesIn(int header) const {
        Names names;
        for (int column = 0; column < cells_.width(header); ++column)
            names.emplace_back(cells_.cell(header, column));
        if (names[0] == "#" && count(names) > width_)
            names.erase(names.begin());
        else if (names[0].starts_with("# "))
            names[0].erase(0, 2);
        if (count(names) == width_ - 1 && hasRowNames(header + 1))
            names.insert(names.begin(), "");
        if (count(names) < width_ && header + 1 < cells_.size())
            throw InputError(Message::counted(
                count(names), "The header on line {} names %n column, but the rows have {}.",
                "The header on line {} names %n columns, but the rows have {}.", cells_.line(header), width_));
        std::set<std::string_view> seen;
        for (const std::string& name : names)
            if (!name.empty() && !seen.insert(name).second)
                throw InputError("Two columns are named \"{:.60}\" in the header on line {}.", name,
                                 cells_.line(header));
        return names;
    }

    const CsvRows& cells_;
    std::string_view text_;
    char separator_;
    int width_;
    int sampled_;
    std::vector<bool> numeric_;
};

} // namespace

char chooseSeparator(std::string_view text) {
    const std::string sample =
        text.size() < sampleBytes ? std::string(text) + '\n' : std::string(text.substr(0, sampleBytes));
    char best = '\t';
    double bestScore = 0;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        // Rows without a space are parted by their tabs, which keep an empty cell.
        if (separator == ' ' && 2 * std::ranges::count(sample, ' ') < std::ranges::count(sample, '\n'))
            continue;
        const CsvRows rows(sample, separator, false);
        const int width = usualWidth(rows);
        const int sampled = std::min(rows.size(), sampleRows);
        double score = 0;
        for (int row = 0; row < sampled && width > 1; ++row)
            for (int column = 0; column < width && rows.width(row) <= width && rows.writtenWidth(row) >= width;
                 ++column) {
                const std::string_view cell = rows.cell(row, column);
                score += (isNumber(cell) ? 1.0 : separator == ' ' ? 0 : cell.empty() ? 0.5 : 0.05) / width / sampled;
            }
        if (score > bestScore * 1.001) {
            best = separator;
            bestScore = score;
        }
    }
    return best;
}

TableLayout findLayout(const CsvRows& cells, std::string_view text, char separator, HeaderRule rule) {
    const LayoutFinder finder(cells, text, separator);
    return rule == HeaderRule::Auto ? finder.layout() : finder.layoutAsTold(rule == HeaderRule::Present);
}

std::string placeName(int column) {
    return fmt::format("column{}", column + 1);
}

int targetRank(std::string_view name) {
    constexpr std::array<std::string_view, 9> words{"response", "outcome", "diagnosis", "category", "species",
                                                    "class",    "target",  "labels",    "label"};
    const auto* const found = std::ranges::find(words, foldedCase(name));
    return found == words.end() ? 0 : static_cast<int>(found - words.begin()) + 1;
}

} // namespace odescope
