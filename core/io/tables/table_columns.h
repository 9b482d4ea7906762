#pragma once

#include "core/data/dataset.h"
#include "core/io/tables/table.h"

/// Columns of a table as labels and as inputs: what importing a table and matching it to a model have in common.
namespace odescope {

/// A column read as a choice among values.
struct Categories {
    Names names; ///< numbers in their order and shortest form, words in alphabetical order
    bool wholeNumbers = false;
    bool hasGaps = false;
    Message caseNote; ///< what became of words that differ only in letter case; empty if there are none
};

/// None if there are more than `most` values. Words that differ only in letter case are one value, unless the case may
/// be the point of some (A and a, mM and mm, AaBb and aabb).
std::optional<Categories> categoriesOf(const Table& table, int column, int most, const Progress& progress = {});

/// Whether the column holds each whole number of a range once, in any order and with few gaps, as row numbers do.
bool countsRows(const Table& table, int column);

/// For each row, the index of its value among `known`. A missing cell is `missingWord`, or −1 if that is not known.
/// Throws InputError at any other value that is not.
std::vector<int> indicesAmong(const Table& table, int column, const Names& known);

/// The name of the input that is 1 where a column of words has this value, and 0 elsewhere. It is `column=value`.
std::string indicatorName(std::string_view column, std::string_view value);

/// Where an input comes from.
struct InputSource {
    int column;
    std::string prefix; ///< of an indicator's name, up to its value; empty for a column of numbers
};
/// Throws InputError if the table has no such column.
InputSource sourceOf(const Table& table, const std::string& input);

/// The named numeric columns and indicators, side by side. Throws InputError if one is not in the table.
Grid<double> gatherColumns(const Table& table, const Names& names, const Progress& progress = {});
/// The same for numeric columns by index. Both throw where Table::numbers() does.
Grid<double> gatherColumns(const Table& table, std::span<const int> columns, const Progress& progress = {});

/// Throws InputError with the nearest name if there is no such column.
int requireColumn(const Table& table, std::string_view name);
/// requireColumn() for each name.
std::vector<int> columnsNamed(const Table& table, const Names& names);

/// The dataset as CSV that reads back the same. Throws InputError for images.
std::string datasetCsv(const Dataset& dataset, const Progress& progress = {});

} // namespace odescope
