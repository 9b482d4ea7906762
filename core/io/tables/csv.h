#pragma once

#include "core/base/progress.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace odescope {

/// The text after its first `lines` lines, which end where those of CsvRows do.
std::string_view withoutLines(std::string_view text, int lines);

/// The rows of a delimited text that have something in them, with their cells trimmed and unquoted.
class CsvRows {
public:
    CsvRows() = default;
    /// A space as the separator means any run of blanks. `complete` is false for the first part of a file. The text is
    /// copied. Throws InputError past the limits on rows and columns and for a quotation mark that is never closed. A
    /// stop throws Cancelled.
    /// `firstLine` is the number that the first line has in its file.
    CsvRows(std::string_view text, char separator, bool complete = true, const Progress& progress = {},
            int firstLine = 1);

    int size() const { return static_cast<int>(lines_.size()); }
    int width(int row) const { return static_cast<int>(firstCells_[row + 1] - firstCells_[row]); }
    /// With the empty cells at its end.
    int writtenWidth(int row) const { return written_[row]; }
    /// The line of the file on which the row starts, from 1.
    int line(int row) const { return lines_[row]; }
    /// Empty past the end of the row. The view points into this object.
    std::string_view cell(int row, int column) const {
        if (column >= width(row))
            return {};
        const std::uint32_t index = firstCells_[row] + column;
        return std::string_view(text_).substr(offsets_[index], offsets_[index + 1] - offsets_[index]);
    }

private:
    void addCell(std::string_view cell);
    void endRow();

    char separator_ = ',';
    int rowLine_ = 1;
    std::string text_;
    std::vector<std::uint32_t> offsets_{0};
    std::vector<std::uint32_t> firstCells_{0};
    std::vector<int> lines_;
    std::vector<std::uint16_t> written_;
};

/// Builds CSV that reads the same in every locale, and whose text a spreadsheet will not run as a formula.
class CsvWriter {
public:
    /// Adds a cell, quoted where needed. One that starts like a formula gets an apostrophe, which CsvRows removes.
    CsvWriter& text(std::string_view cell);
    CsvWriter& texts(std::span<const std::string> cells);
    /// The shortest form that reads back exactly; NaN is an empty cell.
    CsvWriter& number(double value);
    CsvWriter& number(float value);
    CsvWriter& number(int value);
    void endRow();

    /// Hands over what has been written so far.
    std::string take();

private:
    template <class T>
    CsvWriter& append(T value);

    std::string out_;
    bool rowIsOpen_ = false;
};

} // namespace odescope
