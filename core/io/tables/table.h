#pragma once

#include "core/io/common/files.h"
#include "core/io/tables/numbers.h"
#include "core/io/tables/table_layout.h"

namespace odescope {

/// A table as people save it: any usual separator and decimal mark, with or without a title and a header. Its errors
/// name the line and the column. Rows and columns count from 0, without the title and the header. Threads may share
/// it as a constant.
class Table {
public:
    /// Copies the UTF-8 text. Throws InputError if it has no rows, is malformed or is past the limits. A stop throws
    /// Cancelled. Cells are not read as numbers until numbers() is called.
    explicit Table(std::string_view text, const Progress& progress = {}, const ReaderSettings& settings = {});
    /// The same from a file, with its name in any InputError.
    static Table read(const Path& path, const Progress& progress = {}, const ReaderSettings& settings = {});

    /// Takes another `data.categorical`.
    void setCategorical(const Names& names);

    int rows() const { return layout_.endRow - layout_.firstRow; }
    int columns() const { return static_cast<int>(layout_.names.size()); }
    bool hasHeader() const { return layout_.hasHeader; }
    const Names& names() const { return layout_.names; }
    /// What was inferred about the layout, in sentences for the user.
    const Messages& notes() const { return layout_.notes; }
    /// Trimmed and unquoted, and empty where a row is short. The view points into the table.
    std::string_view cell(int row, int column) const { return cells_.cell(layout_.firstRow + row, column); }
    /// Where a cell stands in the file, for a message. For example: line 7, column "age".
    Message locate(int row, int column) const;
    int line(int row) const { return cells_.line(layout_.firstRow + row); }

    /// The column with the exact name, or else the only one that matches in another letter case.
    std::optional<int> find(std::string_view name) const;
    /// Whether most of the column's cells, or nearly all its different values, are numbers. A few values that mix
    /// digits and words are not, nor is a column of `data.categorical`. It looks at an even sample of the rows.
    bool isNumeric(int column) const;
    /// One value for each row, and NaN for a missing cell. Throws InputError at text, at a magnitude above 1e100, and
    /// where the decimal mark cannot be told.
    std::vector<double> numbers(int column) const;

private:
    Table(const ReaderSettings& settings, std::string_view rest, const Progress& progress);

    /// The mark that some cell of the column can only be read with.
    std::optional<DecimalMark> evidentMark(int column) const;
    /// Beside 900, the cell 1.014 is hardly a decimal.
    bool hasPlainHundreds(int column) const;
    DecimalMark markOf(int column) const;

    char separator_;
    CsvRows cells_;
    TableLayout layout_;
    std::optional<DecimalMark> mark_;
    std::vector<int> categorical_;
};

} // namespace odescope
