#include "core/io/stores/metrics_file.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"
#include "core/io/tables/table_columns.h"

namespace odescope {
namespace {

Metrics metricsIn(const Table& table, const Progress& progress) {

    const std::vector<double> steps = table.numbers(requireColumn(table, "step"));
    Metrics metrics(table.rows());
    for (size_t i = 0; i < MetricsRow::names.size(); ++i) {
        progress.check();
        const std::optional<int> column =
            MetricsRow::names[i] == "loss" ? requireColumn(table, "loss") : table.find(MetricsRow::names[i]);
        const std::vector<double> values = column ? table.numbers(*column) : std::vector<double>();
        for (size_t row = 0; row < values.size(); ++row)
            *MetricsRow::columnsOf(metrics[row])[i] = values[row];
    }
    for (int row = 0; row < table.rows(); ++row) {
        if (std::isnan(steps[row]))
            throw InputError("A value is missing at {}.", table.locate(row, requireColumn(table, "step")));
        metrics[row].step = static_cast<int>(std::clamp<double>(steps[row], 0, limits::trainedSteps));
    }
    return metrics;
}

} // namespace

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
    return reading(path.string(), [&] { return metricsIn(table, progress); });
}

} // namespace odescope
