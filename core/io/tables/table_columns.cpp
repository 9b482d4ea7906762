#include "core/io/tables/table_columns.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/tables/dates.h"
#include "core/schema/setting.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <unordered_map>

#include <QString>

namespace odescope {
namespace {

void putColumn(Grid<double>& grid, int column, const std::vector<double>& values) {
    for (int row = 0; row < grid.rows(); ++row)
        grid(row, column) = values[row];
}

/// Symbols and units are short, and a genotype names each letter twice.
bool caseMayMatter(const std::string& folded) {
    const QString word = QString::fromStdString(folded);
    bool doubled = word.size() % 2 == 0;
    for (qsizetype at = 0; doubled && at < word.size(); at += 2)
        doubled = word[at] == word[at + 1];
    return doubled || (word.size() <= 2 && folded != "no");
}

std::string composed(std::string_view text) {
    return QString::fromUtf8(text.data(), count(text)).normalized(QString::NormalizationForm_C).toStdString();
}

struct CaseRule {
    bool merges = true;
    Message note;
};

CaseRule caseRuleFor(const std::map<std::string_view, int>& spellings, const std::string& column) {
    CaseRule rule;
    std::map<std::string, std::string_view> first;
    for (const auto& entry : spellings) {
        const auto& [folded, other] = *first.try_emplace(foldedCase(entry.first), entry.first).first;
        if (composed(other) == composed(entry.first))
            continue;
        if (caseMayMatter(folded))
            return {false, Message("Letter case counts in column \"{}\": \"{:.30}\" and \"{:.30}\" are two values.",
                                   column, other, entry.first)};
        rule.note = Message("Letter case is ignored in column \"{}\": \"{:.30}\" and \"{:.30}\" are one value.", column,
                            other, entry.first);
    }
    return rule;
}

} // namespace

std::optional<Categories> categoriesOf(const Table& table, int column, int most, const Progress& progress) {
    std::map<std::string_view, int> spellings;
    for (int row = 0; row < table.rows(); ++row) {
        progress.check();
        ++spellings[table.cell(row, column)];
        if (count(spellings) > 4 * most)
            return std::nullopt;
    }
    const bool hasGaps = std::erase_if(spellings, [](const auto& entry) { return isMissing(entry.first); }) > 0;
    const bool numeric = std::ranges::all_of(spellings, [](const auto& entry) { return isNumber(entry.first); });
    const CaseRule rule = numeric ? CaseRule() : caseRuleFor(spellings, table.names()[column]);

    Categories categories{.names = {}, .wholeNumbers = numeric, .hasGaps = hasGaps, .caseNote = rule.note};
    std::map<std::pair<double, std::string>, std::pair<int, std::string>> commonest;
    for (const auto& [text, times] : spellings) {
        const double value = numeric ? *anyNumber(text) + 0.0 : 0;
        categories.wholeNumbers &= value == std::round(value);
        const std::string name = numeric ? fmt::to_string(value) : std::string(text);
        auto& best = commonest[{value, rule.merges ? foldedCase(name) : composed(name)}];
        best = std::max(best, {times, name});
    }
    if (count(commonest) > most)
        return std::nullopt;
    for (const auto& entry : commonest)
        categories.names.push_back(entry.second.second);
    return categories;
}

bool countsRows(const Table& table, int column) {
    // In fewer rows, a measurement could be such a run by chance.
    constexpr int fewestRows = 12;
    const int span = table.rows() + table.rows() / 20;
    const std::optional<double> first = anyNumber(table.cell(0, column));
    if (table.rows() < fewestRows || !first)
        return false;
    std::vector<bool> seen(2 * static_cast<size_t>(span));
    double least = 0;
    double most = 0;
    for (int row = 0; row < table.rows(); ++row) {
        const std::optional<double> value = anyNumber(table.cell(row, column));
        if (!value || *value != std::round(*value))
            return false;
        const double offset = *value - *first;
        least = std::min(least, offset);
        most = std::max(most, offset);
        if (!(most - least < span) || seen[static_cast<size_t>(offset + span)])
            return false;
        seen[static_cast<size_t>(offset + span)] = true;
    }
    return true;
}

std::vector<int> indicesAmong(const Table& table, int column, const Names& known) {
    const auto lookUp = [&](int row) {
        const std::string_view text = table.cell(row, column);
        if (isMissing(text)) {
            const auto category = std::ranges::find(known, missingWord);
            return category == known.end() ? -1 : static_cast<int>(category - known.begin());
        }
        auto found = std::ranges::find(known, text);
        if (found == known.end())
            found = isNumber(text) ? std::ranges::find(known, anyNumber(text), anyNumber)
                                   : std::ranges::find(known, composed(text), composed);
        if (found == known.end() && std::ranges::count(known, foldedCase(text), foldedCase) == 1)
            found = std::ranges::find(known, foldedCase(text), foldedCase);
        if (found == known.end())
            throw InputError("At {}, \"{:.60}\" is none of the values that the model knows: {:.200}.",
                             table.locate(row, column), text, fmt::to_string(fmt::join(known, ", ")));
        return static_cast<int>(found - known.begin());
    };
    std::unordered_map<std::string_view, int> seen;
    std::vector<int> indices(table.rows());
    for (int row = 0; row < table.rows(); ++row) {
        const auto [entry, isNew] = seen.try_emplace(table.cell(row, column));
        if (isNew)
            entry->second = lookUp(row);
        indices[row] = entry->second;
    }
    return indices;
}

std::string indicatorName(std::string_view column, std::string_view value) {
    return fmt::format("{}={}", column, value);
}

int requireColumn(const Table& table, std::string_view name) {
    if (const auto column = table.find(name))
        return *column;
    const std::vector<std::string_view> names(table.names().begin(), table.names().end());
    const Message missing("There is no column \"{:.60}\". The nearest is \"{:.60}\"; all are: {:.300}.", name,
                          nearest(name, names), fmt::join(names, ", "));
    throw InputError(
        missing.then(name.find(',') == name.npos ? Message() : Message("Several are written as [\"a\", \"b\"].")));
}

InputSource sourceOf(const Table& table, const std::string& input) {
    for (size_t split = 0; !table.find(input) && (split = input.find('=', split + 1)) != std::string::npos;)
        if (const std::optional<int> words = table.find(input.substr(0, split)))
            return {*words, input.substr(0, split + 1)};
    return {requireColumn(table, input), {}};
}

std::vector<int> columnsNamed(const Table& table, const Names& names) {
    std::vector<int> columns;
    for (const std::string& name : names)
        columns.push_back(requireColumn(table, name));
    return columns;
}

Grid<double> gatherColumns(const Table& table, std::span<const int> columns, const Progress& progress) {
    Grid<double> grid(table.rows(), count(columns));
    for (int i = 0; i < count(columns); ++i) {
        progress.reach(i, count(columns));
        putColumn(grid, i, table.numbers(columns[i]));
    }
    return grid;
}

Grid<double> gatherColumns(const Table& table, const Names& names, const Progress& progress) {
    if (std::int64_t{table.rows()} * count(names) > limits::tableValues)
        throw InputError("The table has more than the limit of {} values.", limits::tableValues);
    Grid<double> grid(table.rows(), count(names));
    for (int i = 0; i < count(names);) {
        progress.reach(i, count(names));
        const InputSource source = sourceOf(table, names[i]);
        if (source.prefix.empty()) {
            putColumn(grid, i++, table.numbers(source.column));
            continue;
        }
        const int first = i;
        Names values;
        for (; i < count(names) && names[i].starts_with(source.prefix); ++i)
            values.push_back(names[i].substr(source.prefix.size()));
        const std::vector<int> indices = indicesAmong(table, source.column, values);
        for (int row = 0; row < table.rows(); ++row)
            if (indices[row] >= 0)
                grid(row, first + indices[row]) = 1;
            else
                std::fill_n(&grid(row, first), values.size(), std::nan(""));
    }
    return grid;
}

std::string datasetCsv(const Dataset& dataset, const Progress& progress) {
    if (dataset.images)
        throw InputError("The data is images, and only a table can be written as CSV.");
    CsvWriter csv;
    const ColumnNames& names = dataset.names;
    const Timeline& timeline = dataset.timeline;
    if (!names.series.empty())
        csv.text(names.series);
    if (dataset.isSeries())
        csv.text(names.time);
    csv.texts(names.inputs).texts(names.forcings).texts(names.targets).endRow();
    for (int row = 0; row < dataset.size(); ++row) {
        progress.reach(row, dataset.size());
        if (!names.series.empty())
            csv.text(timeline.series[timeline.seriesOf(row)]);
        if (dataset.isSeries())
            names.dates ? csv.text(dateText(timeline.times[row])) : csv.number(timeline.times[row]);
        for (const double value : dataset.inputs.row(row))
            csv.number(value);
        for (int column = 0; column < timeline.forcings.columns(); ++column)
            csv.number(timeline.forcings(row, column));
        for (int column = 0; column < dataset.targets.columns(); ++column)
            csv.number(dataset.targets(row, column));
        if (dataset.hasClasses())
            csv.text(dataset.names.classes[dataset.labels[row]]);
        csv.endRow();
    }
    return csv.take();
}

} // namespace odescope
