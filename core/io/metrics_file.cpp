#include "core/io/metrics_file.h"

#include "core/base/errors.h"
#include "core/io/table.h"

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

Metrics readMetrics(const Path& path) {
    const Table table = Table::read(path);
    const std::optional<int> stepColumn = table.find("step");
    if (!stepColumn)
        throw InputError("{} has no column \"step\".", path.string());
    const std::vector<double> steps = table.numbers(*stepColumn);
    Metrics metrics(table.rows());
    for (int row = 0; row < table.rows(); ++row)
        metrics[row].step = static_cast<int>(std::clamp(steps[row], 0.0, 2e9));
    for (size_t i = 0; i < MetricsRow::names.size(); ++i) {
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
