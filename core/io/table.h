#pragma once

#include "core/config/experiment.h"
#include "core/io/csv.h"
#include "core/io/files.h"
#include "core/io/numbers.h"

namespace odescope {

/// A table as people save it: any usual separator and decimal mark, with or without a title and a header.
/// Its errors name the line and the column.
class Table {
public:
    explicit Table(std::string_view text);
    static Table read(const Path& path);

    int rows() const { return cells_.size() - firstRow_; }
    int columns() const { return static_cast<int>(names_.size()); }
    bool hasHeader() const { return hasHeader_; }
    /// Empty for a column that the header leaves unnamed; column1… if there is no header.
    const Names& names() const { return names_; }
    int titleLines() const { return titleLines_; }
    std::string_view cell(int row, int column) const { return cells_.cell(firstRow_ + row, column); }
    /// Such as: line 7, column "age"
    std::string locate(int row, int column) const;

    /// The exact name, or else the only one that matches in another letter case.
    std::optional<int> find(std::string_view name) const;
    /// Whether most of the column's values are numbers.
    bool isNumeric(int column) const;
    /// Throws InputError at a missing cell, at text, and where the decimal mark cannot be told.
    std::vector<double> numbers(int column) const;

private:
    void findHeader(int width);
    bool looksLikeHeader(int row, const std::vector<bool>& numeric) const;
    void takeNames(int headerRow, int width);
    /// The mark that some cell of the column can only be read with.
    std::optional<DecimalMark> evidentMark(int column) const;
    DecimalMark markOf(int column) const;

    char separator_ = ',';
    CsvRows cells_;
    int firstRow_ = 0;
    int titleLines_ = 0;
    bool hasHeader_ = false;
    Names names_;
};

/// How strongly a column's name says that it is the target: 0 not at all, more is stronger.
int targetRank(std::string_view name);

} // namespace odescope
