#pragma once

#include "core/config/experiment.h"
#include "core/io/tables/csv.h"

namespace odescope {

/// How many rows a guess about the whole table looks at.
inline constexpr int sampleRows = 200;

/// Which lines of a table are its rows, and what the columns are called.
struct TableLayout {
    int firstRow = 0; ///< an index into the CsvRows
    int endRow = 0;   ///< one past the last row
    bool hasHeader = false;
    /// Empty for a column that the header leaves unnamed; column1… if there is no header.
    Names names;
    /// What was inferred, in sentences for the user.
    Messages notes;
};

/// Tab, semicolon, bar, comma or space: the one that best gives rows of one width, full of numbers, at the start of the
/// text. It is tab if none gives more than one column.
char chooseSeparator(std::string_view text);

/// `cells` are those of `text`. Throws InputError where the header and the rows do not fit together.
TableLayout findLayout(const CsvRows& cells, std::string_view text, char separator, HeaderRule rule);

/// The name of a column in a table without a header.
std::string placeName(int column);

/// How strongly a column's name says that it is the target: 0 not at all, more is stronger.
int targetRank(std::string_view name);

} // namespace odescope
