#include "core/io/tables/table_match.h"

#include "core/base/errors.h"
#include "core/io/tables/table_columns.h"
#include "core/io/tables/table_series.h"
#include "core/tasks/task.h"

#include <numeric>

namespace odescope {
namespace {

/// The column that an input comes from. The indicators of a column of words stand together.
std::string columnOf(const Names& inputs, int index) {
    const std::string& name = inputs[index];
    const size_t split = name.find('=', 1);
    const auto sharesColumn = [&](int other) {
        return other >= 0 && other < count(inputs) && inputs[other].starts_with(name.substr(0, split + 1));
    };
    return split != name.npos && (sharesColumn(index - 1) || sharesColumn(index + 1)) ? name.substr(0, split) : name;
}

Names columnsOf(const Names& inputs) {
    Names columns;
    for (int i = 0; i < count(inputs); ++i)
        if (std::string column = columnOf(inputs, i); columns.empty() || columns.back() != column)
            columns.push_back(std::move(column));
    return columns;
}

/// The names that a table without a header has for the model's inputs and targets.
ColumnNames namesByPosition(const Table& table, const ColumnNames& names) {
    const Names sources = columnsOf(names.inputs);
    if (table.columns() != count(sources) && table.columns() != count(sources) + count(names.targets))
        throw InputError(
            Message::counted(table.columns(), "The table has no header and %n column, but the model reads {}.",
                             "The table has no header and %n columns, but the model reads {}.", sources.size()));
    std::vector<int> columns(table.columns());
    std::iota(columns.begin(), columns.end(), 0);
    if (table.columns() > count(sources) && !names.classes.empty()) {
        if (sources == names.inputs)
            std::stable_partition(columns.begin(), columns.end(), [&](int column) { return table.isNumeric(column); });
        // If the labels stood elsewhere, every input would be taken from the wrong column.
        try {
            if (table.isNumeric(columns.back()))
                indicesAmong(table, columns.back(), names.classes);
        } catch (const InputError& error) {
            throw InputError(Message("The table has no header, and its last column is not the labels. Add a header.")
                                 .then(error.message()));
        }
    }
    ColumnNames placed;
    for (int i = 0, source = 0; i < count(names.inputs); ++i) {
        source += columnOf(names.inputs, i) == sources[source] ? 0 : 1;
        placed.inputs.push_back(table.names()[columns[source]] + names.inputs[i].substr(sources[source].size()));
    }
    for (int i = count(sources); i < table.columns(); ++i)
        placed.targets.push_back(table.names()[columns[i]]);
    return placed;
}

} // namespace

Import matchTable(const Table& table, const Model& model, Purpose purpose, const Progress& progress) {
    if (taskOf(model.experiment).runsInTime)
        return matchSeries(table, model.encoding.names, model.experiment, purpose, progress);
    Import import{{model.encoding.names, {}, {}, {}}, table.notes()};
    Dataset& dataset = import.dataset;
    const ColumnNames& names = dataset.names;
    const bool partOfQuestion = taskOf(model.experiment).target == TargetUse::OptionalClasses;
    const bool wanted =
        !names.targets.empty() && (partOfQuestion ? names.classes.size() > 1 : purpose != Purpose::Prediction);

    const bool wasHeadless =
        names.inputs.front().starts_with("column") && table.columns() > count(columnsOf(names.inputs));
    const bool numbered = table.hasHeader() && table.names() == defaultNames(0, 0, table.columns()).classes &&
                          !table.find(columnOf(names.inputs, 0));
    const bool byName = (table.hasHeader() || wasHeadless) && !numbered;
    const ColumnNames found = byName ? names : namesByPosition(table, names);
    if (!byName && !found.targets.empty())
        import.notes.push_back(
            Message("The columns have no names, so {} is taken for \"{}\", and the inputs are matched by position.",
                    found.targets[0], names.targets[0]));
    dataset.inputs = gatherColumns(table, found.inputs, progress.part(0, 0.8));
    if (!wanted)
        dataset.names.targets = dataset.names.classes = {};
    else if (found.targets.empty())
        throw InputError("The table has no column for \"{:.60}\".", names.targets[0]);
    else if (dataset.hasClasses())
        dataset.labels = indicesAmong(table, requireColumn(table, found.targets[0]), names.classes);
    else
        dataset.targets = gatherColumns(table, columnsNamed(table, found.targets), progress.part(0.8, 1));
    // A split by place holds only while all rows stay.
    const bool keepsPlaces = purpose == Purpose::Training && model.encoding.holdout.byPlace;
    settleGaps(import, table, found, model.experiment, keepsPlaces ? Purpose::Scoring : purpose,
               &model.encoding.inputs);
    return import;
}

} // namespace odescope
