#include "core/io/tables/csv.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/tables/numbers.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <utility>

namespace odescope {
namespace {

constexpr std::string_view formulaStarts = "=+-@\t\r";

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe stands first.
bool needsApostrophe(std::string_view cell) {
    const size_t first = cell.find_first_not_of('\'');
    return first != cell.npos && formulaStarts.find(cell[first]) != cell.npos && cell.size() > 1 && !isNumber(cell);
}

char lineEndOf(std::string_view text) {
    return text.find('\n') == text.npos ? '\r' : '\n';
}

std::string_view takeLine(std::string_view& text, char lineEnd) {
    const std::string_view line = text.substr(0, std::min(text.find(lineEnd), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    return line;
}

} // namespace

std::string_view withoutLines(std::string_view text, int lines) {
    const char lineEnd = lineEndOf(text);
    for (int line = 0; line < lines && !text.empty(); ++line)
        takeLine(text, lineEnd);
    return text;
}

CsvRows::CsvRows(std::string_view text, char separator, bool complete, const Progress& progress, int firstLine)
    : separator_(separator) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> freed(&parser, csv_free);
    csv_set_delim(&parser, separator);
    const auto onCell = [](void* data, size_t size, void* rows) {
        static_cast<CsvRows*>(rows)->addCell({static_cast<const char*>(data), size});
    };
    const auto onRow = [](int /*terminator*/, void* rows) { static_cast<CsvRows*>(rows)->endRow(); };
    const char lineEnd = lineEndOf(text);
    const auto requireFew = [](std::int64_t rows) {
        if (rows > limits::rows)
            throw InputError("The table has more than the limit of {} rows.", limits::rows);
    };
    requireFew(std::ranges::count(text, lineEnd));
    text_.reserve(text.size());
    // Columns that are lined up with spaces may have tabs among them.
    std::string spaced;
    if (separator == ' ' && text.find('\t') != text.npos) {
        spaced = text;
        std::ranges::replace(spaced, '\t', ' ');
        text = spaced;
    }

    // Fed a line at a time, so that rows know their lines, and limits are checked outside the C callbacks.
    const auto quoteIsOpen = [&] { return parser.quoted != 0 && parser.pstate == 2; };
    const auto whole = static_cast<double>(text.size());
    for (int line = firstLine; !text.empty(); ++line) {
        if (line % 256 == 0)
            progress.reach(whole - static_cast<double>(text.size()), whole);
        const std::string_view piece = takeLine(text, lineEnd);
        if (!quoteIsOpen())
            rowLine_ = line;
        for (size_t done = 0; done < piece.size(); done += 1U << 16U) {
            const std::string_view part = piece.substr(done, 1U << 16U);
            csv_parse(&parser, part.data(), part.size(), onCell, onRow, this);
            const size_t cells = offsets_.size() - 1 - firstCells_.back();
            if (complete && std::max<size_t>(cells, size() > 0 ? width(size() - 1) : 0) > limits::columns + 1)
                throw InputError("Line {} has more than the limit of {} columns.", line, limits::columns);
        }
        requireFew(size());
    }
    if (complete && quoteIsOpen())
        throw InputError("A quotation mark on line {} is never closed.", rowLine_);
    if (complete)
        csv_fini(&parser, onCell, onRow, this);
}

void CsvRows::addCell(std::string_view cell) {
    constexpr std::string_view hardSpace = "\u00a0";
    while (cell.starts_with(' ') || cell.starts_with(hardSpace))
        cell.remove_prefix(cell.front() == ' ' ? 1 : hardSpace.size());
    while (cell.ends_with(' ') || cell.ends_with(hardSpace))
        cell.remove_suffix(cell.back() == ' ' ? 1 : hardSpace.size());
    if (cell.empty() && separator_ == ' ')
        return;
    if (cell.starts_with('\'') && needsApostrophe(cell))
        cell.remove_prefix(1);
    text_ += cell;
    offsets_.push_back(static_cast<std::uint32_t>(text_.size()));
}

void CsvRows::endRow() {
    const size_t written = offsets_.size() - 1 - firstCells_.back();
    // Empty cells at the end say nothing, and a row of them is no row.
    while (offsets_.size() - 1 > firstCells_.back() && offsets_.back() == offsets_[offsets_.size() - 2])
        offsets_.pop_back();
    if (offsets_.size() - 1 == firstCells_.back())
        return;
    firstCells_.push_back(static_cast<std::uint32_t>(offsets_.size() - 1));
    lines_.push_back(rowLine_);
    written_.push_back(static_cast<std::uint16_t>(std::min<size_t>(written, limits::columns + 2)));
}

CsvWriter& CsvWriter::text(std::string_view cell) {
    if (std::exchange(rowIsOpen_, true))
        out_ += ',';
    const std::string guarded = fmt::format("{}{}", needsApostrophe(cell) ? "'" : "", cell);
    if (guarded.find_first_of(",;\t\"\r\n") == guarded.npos) {
        out_ += guarded;
        return *this;
    }
    const size_t start = out_.size();
    out_.resize(start + csv_write(nullptr, 0, guarded.data(), guarded.size()));
    csv_write(&out_[start], out_.size() - start, guarded.data(), guarded.size());
    return *this;
}

CsvWriter& CsvWriter::texts(std::span<const std::string> cells) {
    for (const std::string& cell : cells)
        text(cell);
    return *this;
}

template <class T>
CsvWriter& CsvWriter::append(T value) {
    if (std::exchange(rowIsOpen_, true))
        out_ += ',';
    std::array<char, 32> digits;
    if (!std::isnan(value))
        out_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    return *this;
}

CsvWriter& CsvWriter::number(double value) {
    return append(value);
}

CsvWriter& CsvWriter::number(float value) {
    return append(value);
}

CsvWriter& CsvWriter::number(int value) {
    return append(value);
}

void CsvWriter::endRow() {
    out_ += '\n';
    rowIsOpen_ = false;
}

std::string CsvWriter::take() {
    return std::exchange(out_, {});
}

} // namespace odescope
