#pragma once

#include "core/io/tables/table.h"

namespace odescope {

/// A column of times, with NaN where a cell is missing.
struct Times {
    std::vector<double> values;
    bool dates = false;
    /// Why they must not be used, if they are dates that can be read in two ways.
    Message doubt = {};
};

/// Numbers, or dates as days. Throws InputError at a cell that is neither.
Times readTimes(const Table& table, int column);

/// Whether the name is `t`, `time`, `date`, `year` or the like, perhaps with a unit behind it.
bool isNamedLikeTime(std::string_view name);
bool isNamedLikeSeries(std::string_view name);

/// A table's rows by series, which come in the order of their first rows. Rows without a time are in none.
struct SeriesRows {
    Names names;
    std::vector<std::vector<int>> rows;
};

/// Without a column there is one series, with an empty name. Throws InputError where a series' name is missing.
SeriesRows groupRows(const Table& table, std::optional<int> seriesColumn, const Times& times);

} // namespace odescope
