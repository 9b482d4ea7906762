#include "core/io/tables/table_series.h"

#include "core/data/tame_range.h"
#include "core/io/tables/table_columns.h"
#include "core/io/tables/table_times.h"
#include "core/tasks/task.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace odescope {
namespace {

template <class Test>
std::optional<int> firstColumn(const Table& table, const Test& isNamed) {
    const auto found = std::ranges::find_if(table.names(), isNamed);
    return found == table.names().end() ? std::nullopt : std::optional(static_cast<int>(found - table.names().begin()));
}

/// One that is named so and has some value twice. An `id` that has none only numbers the rows.
std::optional<int> seriesColumnOf(const Table& table) {
    for (int column = 0; column < table.columns(); ++column) {
        std::set<std::string_view> seen;
        for (int row = 0; isNamedLikeSeries(table.names()[column]) && row < table.rows(); ++row)
            if (!seen.insert(table.cell(row, column)).second)
                return column;
    }
    return std::nullopt;
}

/// The rows at which the times of a series do not go on in the direction of its first and last.
std::vector<int> rowsOutOfStep(const SeriesRows& series, const Times& times) {
    std::vector<int> faults;
    for (const std::vector<int>& rows : series.rows) {
        const double direction = times.values[rows.back()] - times.values[rows.front()];
        for (size_t i = 1; i < rows.size(); ++i)
            if (!((times.values[rows[i]] - times.values[rows[i - 1]]) * direction > 0))
                faults.push_back(rows[i]);
    }
    return faults;
}

/// Reads the times and the series, and puts the rows in their order.
class SeriesReader {
public:
    SeriesReader(const Table& table, int timeColumn, std::optional<int> seriesColumn)
        : table_(table), timeColumn_(timeColumn), times_(readTimes(table, timeColumn)),
          series_(groupRows(table, seriesColumn, times_)) {
        if (!times_.doubt.empty())
            throw InputError(times_.doubt);
        if (series_.rows.empty())
            throw InputError("Column \"{:.60}\" holds no times.", table.names()[timeColumn]);
        for (std::vector<int>& rows : series_.rows) {
            const auto timeOf = [&](int row) { return times_.values[row]; };
            std::ranges::stable_sort(rows, {}, timeOf);
            if (const auto twice = std::ranges::adjacent_find(rows, {}, timeOf); twice != rows.end())
                throw InputError(
                    Message("At {}, the time {:.40} is that of line {} again.", table.locate(twice[1], timeColumn),
                            table.cell(twice[1], timeColumn), table.line(twice[0]))
                        .then(seriesColumn
                                  ? Message()
                                  : Message("If the table holds several series, name their column in data.series.")));
        }
    }

    bool hasDates() const { return times_.dates; }
    int seriesCount() const { return count(series_.names); }

    bool isConstantInEachSeries(int column) const {
        const std::vector<double> values = table_.numbers(column);
        return std::ranges::all_of(series_.rows, [&](const std::vector<int>& rows) {
            std::optional<double> known;
            return std::ranges::all_of(rows, [&](int row) {
                return std::isnan(values[row]) ||
                       std::exchange(known, values[row]).value_or(values[row]) == values[row];
            });
        });
    }

    /// Fills in the rows of a dataset that has its names.
    void read(Import& import, const DataSettings& settings, Purpose purpose, const Progress& progress) const {
        Dataset& dataset = import.dataset;
        const std::vector<int> variables = columnsNamed(table_, dataset.names.inputs);
        const std::vector<int> forcings = columnsNamed(table_, dataset.names.forcings);
        for (int s = 0; s < seriesCount(); ++s) {
            for (const int row : series_.rows[s]) {
                import.fileRows.push_back(row);
                dataset.timeline.times.push_back(times_.values[row]);
            }
            dataset.timeline.close(series_.names[s]);
        }
        noteRowsWithoutTime(import, settings.missing == MissingRule::Refuse || purpose == Purpose::Prediction);
        dataset.inputs = gatherColumns(table_, variables, progress).pick(import.fileRows);
        dataset.timeline.forcings = gatherColumns(table_, forcings).pick(import.fileRows);
        if (purpose != Purpose::Prediction) {
            noteGaps(import, dataset.inputs, variables, settings.missing);
            noteGaps(import, dataset.timeline.forcings, forcings, settings.missing);
        }
        if (settings.wild == WildRule::Keep)
            return;
        blankWildCells(import, dataset.inputs, variables);
        blankWildCells(import, dataset.timeline.forcings, forcings);
        if (purpose == Purpose::Training)
            refuseWildGaps();
    }

private:
    void noteRowsWithoutTime(Import& import, bool refuses) const {
        const int lacking = table_.rows() - count(import.fileRows);
        if (lacking == 0)
            return;
        const auto first = std::ranges::find_if(times_.values, [](double time) { return std::isnan(time); });
        const Message place = table_.locate(static_cast<int>(first - times_.values.begin()), timeColumn_);
        if (refuses)
            throw InputError("The time is missing at {}.", place);
        import.notes.push_back(Message::counted(lacking, "%n row has no time, and is left out. See {}.",
                                                "%n rows have no time, and are left out. See {}.", place));
    }

    void noteGaps(Import& import, const Grid<double>& values, const std::vector<int>& columns, MissingRule rule) const {
        const auto isGap = [](double value) { return std::isnan(value); };
        const auto gaps = std::ranges::count_if(values.values(), isGap);
        if (gaps == 0)
            return;
        const auto at = static_cast<int>(std::ranges::find_if(values.values(), isGap) - values.values().begin());
        const Message place = table_.locate(import.fileRows[at / values.columns()], columns[at % values.columns()]);
        if (rule == MissingRule::Refuse)
            throw InputError("A value is missing at {}. Fill it in, or set data.missing to fill.", place);
        import.notes.push_back(Message::counted(gaps, "%n cell is empty, and is not fitted. See {}.",
                                                "%n cells are empty, and are not fitted. See {}.", place));
    }

    /// One mistyped time makes a gap that no solver crosses.
    void refuseWildGaps() const {
        constexpr double widestGap = 100;
        for (const std::vector<int>& rows : series_.rows) {
            const int size = count(rows);
            const auto between = [&](int first, int last) {
                return times_.values[rows[last]] - times_.values[rows[first]];
            };
            for (const bool atEnd : {false, true})
                if (size >= 20 &&
                    (atEnd ? between(size - 2, size - 1) : between(0, 1)) > widestGap * between(1, size - 2))
                    throw InputError(
                        "The time at {} lies very far from all others of its series. Mend it, or set data.wild=keep.",
                        table_.locate(atEnd ? rows.back() : rows.front(), timeColumn_));
        }
    }

    /// A sharp pulse is far from the rest too, so only a value beyond any pulse counts as wild.
    void blankWildCells(Import& import, Grid<double>& values, const std::vector<int>& columns) const {
        constexpr double reach = 50;
        const std::vector<TameRange> ranges = tameRanges(values, {}, reach);
        int wild = 0;
        Message first;
        for (int row = 0; row < values.rows(); ++row)
            for (int c = 0; c < values.columns(); ++c) {
                const auto isWild = [&](int at) {
                    return at >= 0 && at < values.rows() && ranges[c].isWild(values(at, c));
                };
                // A motion moves on, while a code stands alone or repeats itself.
                const auto movesOn = [&](int at) { return isWild(at) && values(at, c) != values(row, c); };
                if (!isWild(row) || movesOn(row - 1) || movesOn(row + 1))
                    continue;
                if (wild++ == 0)
                    first = Message("See {} at {}. To take all values as they are, set data.wild=keep.", values(row, c),
                                    table_.locate(import.fileRows[row], columns[c]));
                values(row, c) = std::nan("");
            }
        if (wild > 0)
            import.notes.push_back(
                Message::counted(wild, "%n wild cell lies very far from the rest of its column, and counts as empty.",
                                 "%n wild cells lie very far from the rest of their column, and count as empty.")
                    .then(first));
    }

    const Table& table_;
    int timeColumn_;
    Times times_;
    SeriesRows series_;
};

int timeColumnFor(const Table& table, const SeriesSettings& settings) {
    if (!settings.time.empty())
        return requireColumn(table, settings.time);
    if (const std::optional<int> named = firstColumn(table, isNamedLikeTime))
        return *named;
    if (const Times times = table.isNumeric(0) ? readTimes(table, 0) : Times();
        !times.values.empty() && rowsOutOfStep(groupRows(table, {}, times), times).empty())
        return 0;
    throw InputError("Dynamics needs a column of times. Name it in data.time; the columns are: {:.300}.",
                     fmt::to_string(fmt::join(table.names(), ", ")));
}

/// The names that a model without stored names has for its forcings, where they stand beside those of its variables.
Names numberedForcings(const Table& table) {
    Names forcings;
    while (table.find("x0") && table.find(fmt::format("u{}", forcings.size())))
        forcings.push_back(fmt::format("u{}", forcings.size()));
    return forcings;
}

Names inferVariables(const Table& table, const SeriesReader& reader, const std::set<int>& taken, Messages& notes) {
    Names variables;
    Names still;
    for (int column = 0; column < table.columns(); ++column) {
        const std::string& name = table.names()[column];
        if (taken.contains(column) || name.empty())
            continue;
        if (!table.isNumeric(column))
            notes.push_back(Message("Column \"{}\" is left out: it holds no numbers.", name));
        else if (isNamedLikeSeries(name) || isNamedLikeTime(name) || countsRows(table, column))
            notes.push_back(Message(
                "Column \"{}\" only counts the rows or the time, and is left out. To use it, name it in data.inputs.",
                name));
        else
            (reader.isConstantInEachSeries(column) ? still : variables).push_back(name);
    }
    if (variables.empty())
        throw InputError("The table has no column of numbers that changes in time.");
    for (const std::string& name : still)
        notes.push_back(Message("Column \"{}\" is constant within each series, and is no variable.", name));
    return variables;
}

} // namespace

bool looksLikeRecord(const Table& table, Messages* notes) {
    const std::optional<int> column = firstColumn(table, isNamedLikeTime);
    if (!column || table.rows() < 3 || table.columns() < 2 ||
        firstColumn(table, [](const std::string& name) { return targetRank(name) > 0; }))
        return false;
    std::vector<int> faults;
    bool shuffled = false;
    try {
        const Times times = readTimes(table, *column);
        const SeriesRows series = groupRows(table, seriesColumnOf(table), times);
        faults = rowsOutOfStep(series, times);
        shuffled = std::ranges::all_of(series.rows, [&](const std::vector<int>& rows) {
            std::vector<double> own;
            std::ranges::transform(rows, std::back_inserter(own), [&](int row) { return times.values[row]; });
            std::ranges::sort(own);
            return std::ranges::adjacent_find(own) == own.end();
        });
        if (!times.doubt.empty() && count(faults) * 10 <= table.rows())
            return true;
        if (faults.empty() && 2 * count(series.names) <= table.rows())
            return true;
    } catch (const InputError& error) {
        // Such a column is read, or refused, like any other. One of words, such as "Dinner", was never meant as time.
        if (notes && table.cell(0, *column).find_first_of("0123456789") != std::string_view::npos)
            notes->push_back(Message("The table is not taken for a record in time.").then(error.message()));
        return false;
    }
    if (notes && !faults.empty() && (shuffled || count(faults) * 20 <= table.rows()))
        notes->push_back(Message("The time does not go on at {}, so the table is not taken for a record in time. If it "
                                 "is one, set task=dynamics.",
                                 table.locate(faults[0], *column)));
    return false;
}

Import importSeries(const Table& table, const Experiment& experiment, const Progress& progress) {
    const DataSettings& settings = experiment.data;
    if (!settings.target.empty())
        throw InputError(
            "A dynamics has no data.target, since it predicts all its variables. Name those in data.inputs.");
    const int timeColumn = timeColumnFor(table, settings.overTime);
    const std::optional<int> seriesColumn =
        settings.overTime.series.empty() ? seriesColumnOf(table) : requireColumn(table, settings.overTime.series);
    const SeriesReader reader(table, timeColumn, seriesColumn);

    Import import{{}, table.notes()};
    ColumnNames& names = import.dataset.names;
    names.time = table.names()[timeColumn].empty() ? placeName(timeColumn) : table.names()[timeColumn];
    names.series = seriesColumn ? table.names()[*seriesColumn] : "";
    names.dates = reader.hasDates();
    std::set<int> taken{timeColumn, seriesColumn.value_or(timeColumn)};
    const auto take = [&](const Names& wanted, Names& role) {
        for (const int column : columnsNamed(table, wanted)) {
            if (!taken.insert(column).second)
                throw InputError("Column \"{:.60}\" can be only one of the time, the series, a variable and a forcing.",
                                 table.names()[column]);
            role.push_back(table.names()[column]);
        }
    };
    take(settings.inputs, names.inputs);
    take(settings.overTime.forcings.empty() && settings.inputs.empty() ? numberedForcings(table)
                                                                       : settings.overTime.forcings,
         names.forcings);
    if (names.inputs.empty())
        names.inputs = inferVariables(table, reader, taken, import.notes);

    reader.read(import, settings, Purpose::Training, progress);
    if (import.dataset.size() == reader.seriesCount())
        throw InputError("No series has more than one row, so there is no motion to learn.");
    const std::array summary{
        Message("The table is taken for dynamics, with the time in column \"{}\".", names.time),
        Message::counted(reader.seriesCount(), "Its {} rows are %n series.", "Its {} rows are %n series.",
                         import.dataset.size()),
        Message::counted(count(names.inputs), "The variable is \"{:.300}\".", "The variables are \"{:.300}\".",
                         fmt::to_string(fmt::join(names.inputs, "\", \""))),
        names.forcings.empty()
            ? Message()
            : Message::counted(count(names.forcings), "The forcing is \"{:.300}\".", "The forcings are \"{:.300}\".",
                               fmt::to_string(fmt::join(names.forcings, "\", \""))),
        hasTask(experiment) ? Message() : Message("To predict one column from the others instead, set data.target.")};
    import.notes.push_back(Message::joined(summary));
    return import;
}

Import matchSeries(const Table& table, const ColumnNames& names, const Experiment& experiment, Purpose purpose,
                   const Progress& progress) {
    const int timeColumn = requireColumn(table, names.time);
    const std::optional<int> named = names.series.empty() ? std::nullopt : table.find(names.series);
    const std::optional<int> seriesColumn = named ? named : seriesColumnOf(table);
    const SeriesReader reader(table, timeColumn, seriesColumn);
    if (reader.hasDates() != names.dates)
        throw names.dates
            ? InputError("The model takes dates in column \"{:.60}\", but these are numbers.", names.time)
            : InputError("The model takes numbers in column \"{:.60}\", but these are dates.", names.time);
    Import import{{names}, table.notes()};
    import.seriesColumn = seriesColumn ? table.names()[*seriesColumn] : "";
    reader.read(import, experiment.data, purpose, progress);
    return import;
}

} // namespace odescope
