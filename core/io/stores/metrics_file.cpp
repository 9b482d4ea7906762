#include "core/io/stores/metrics_file.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/tables/table.h"

namespace odescope {

void writeMetrics(const Path& path, const Metrics& metrics) {
    CsvWriter csv;
    csv.text("step");
    for (const std::string_view name : MetricsRow::names)
        csv.text(name);
    csv.endRow();
    for (const MetricsRow& row : metrics) {
        csv.number(row.step);
        for (const double* value : MetricsRow::columnsOf(row))
            csv.number(*value);
        csv.endRow();
    }
    writeAtomically(path, csv.take());
}

Grid<double> metricsGrid(const Metrics& metrics) {
    Grid<double> grid(count(metrics), metricsColumns);
    for (int row = 0; row < grid.rows(); ++row) {
        grid(row, 0) = metrics[row].step;
        std::ranges::transform(MetricsRow::columnsOf(metrics[row]), &grid(row, 1),
                               [](const double* value) { return *value; });
    }
    return grid;
}

Metrics metricsIn(const Grid<double>& grid) {
    Metrics metrics(grid.rows());
    for (int row = 0; row < grid.rows(); ++row) {
        if (!(grid(row, 0) >= 0 && grid(row, 0) <= limits::trainedSteps))
            throw InputError("The file is damaged: its curves have the step {}.", grid(row, 0));
        metrics[row].step = static_cast<int>(grid(row, 0));
        for (int i = 1; i < metricsColumns; ++i)
            *MetricsRow::columnsOf(metrics[row])[i - 1] = grid(row, i);
    }
    return metrics;
}

Metrics readMetrics(const Path& path, const Progress& progress) {
    const Table table = Table::read(path, progress);
    const std::optional<int> stepColumn = table.find("step");
    if (!stepColumn)
        throw InputError("{} has no column \"step\".", path.string());
    const std::vector<double> steps = table.numbers(*stepColumn);
    Metrics metrics(table.rows());
    for (int row = 0; row < table.rows(); ++row)
        metrics[row].step = static_cast<int>(std::clamp<double>(steps[row], 0, limits::trainedSteps));
    for (size_t i = 0; i < MetricsRow::names.size(); ++i) {
        progress.check();
        const std::optional<int> column = table.find(MetricsRow::names[i]);
        for (int row = 0; column && row < table.rows(); ++row) {
            const std::string_view cell = table.cell(row, *column);
            const std::optional<double> value = parseNumber(cell, DecimalMark::Point);
            if (!value && !isMissing(cell))
                throw InputError("{}: at {}, \"{:.40}\" is not a number.", path.string(), table.locate(row, *column),
                                 cell);
            *MetricsRow::columnsOf(metrics[row])[i] = value.value_or(noValue);
        }
    }
    return metrics;
}

} // namespace odescope
