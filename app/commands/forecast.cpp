#include "core/analysis/forecast.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/thread_pool.h"
#include "core/config/limits.h"
#include "core/io/source.h"
#include "core/io/tables/dates.h"

namespace odescope::commands {
namespace {

double timeFrom(const std::string& text, bool dates) {
    const std::optional<double> time = dates ? parseDate(text) : anyNumber(text);
    if (!time || (dates && text.find_first_not_of("0123456789") < 4))
        throw dates
            ? InputError("--until is \"{:.40}\", but must be a date such as 2024-03-31, as the table's times are.",
                         text)
            : InputError("--until is \"{:.40}\", but must be a number, as the table's times are.", text);
    return *time;
}

double medianInterval(const Timeline& timeline) {
    std::vector<double> intervals;
    for (int series = 0; series < timeline.size(); ++series)
        for (int row = timeline.starts[series] + 1; row < timeline.starts[series + 1]; ++row)
            intervals.push_back(timeline.times[row] - timeline.times[row - 1]);
    if (intervals.empty())
        throw InputError("No series has two rows, so --every must give the time between the rows of the forecast.");
    std::ranges::nth_element(intervals, intervals.begin() + count(intervals) / 2);
    return intervals[intervals.size() / 2];
}

constexpr double shortestMonth = 28;

bool isMonthly(const Timeline& timeline) {
    const std::vector<double>& times = timeline.times;
    return timeline.starts[1] > 2 && monthsLater(times[0], 1) == times[1] && monthsLater(times[0], 2) == times[2];
}

/// The times of each series' forecast.
Points timesUntil(const Timeline& timeline, const Samples& series, double until, double every, bool monthly) {
    Points times;
    double rows = 0;
    for (const Stretch& each : series.stretches) {
        const double last = timeline.times[lastSeenRow(*series.record, each)];
        const double steps = std::max(0.0, std::floor((until - last) / (monthly ? shortestMonth : every) + 1e-6));
        if ((rows += steps) > limits::rows)
            throw InputError("The forecast would have more than the limit of {} rows. Choose a larger --every.",
                             limits::rows);
        times.emplace_back();
        // Fifteen digits print 0.1 + 0.2 as 0.3.
        for (int step = 1; step <= steps && (!monthly || monthsLater(last, step) <= until); ++step)
            times.back().push_back(monthly ? monthsLater(last, step)
                                           : *anyNumber(fmt::format("{:.15g}", last + step * every)));
    }
    if (rows == 0)
        throw InputError("--until must lie at least --every, which is {:g}, beyond the last row of some series.",
                         every);
    return times;
}

} // namespace

int forecast(const ForecastOptions& options, const Common& common) {
    const Model model = openModel(options.model, common.assignments);
    const Encoding& encoding = model.encoding;
    if (!taskOf(model.experiment).runsInTime)
        throw InputError("Only a dynamics can forecast, and this model's task is {}.", taskOf(model.experiment).name);
    const double until = timeFrom(options.until, encoding.names.dates);
    const Import data = readDataFor(options.data, model, Answers::Ignored);
    printNotes(data.notes);
    const Timeline& timeline = data.dataset.timeline;
    const Samples series = encoding.encode(data.dataset);
    for (int s = 0; s < series.size(); ++s)
        if (scoredCells(*series.record,
                        {.first = series.stretches[s].first, .rows = series.stretches[s].rows, .scoredFrom = 0}) == 0)
            throw InputError("The series \"{:.60}\" has no values to go on from.", timeline.series[s]);

    const bool monthly = !options.every && encoding.names.dates && isMonthly(timeline);
    const Points times =
        timesUntil(timeline, series, until, options.every ? *options.every : medianInterval(timeline), monthly);
    Points depths = times;
    for (std::vector<double>& ofSeries : depths)
        for (double& depth : ofSeries)
            depth = encoding.time.encode(0, depth);
    for (int s = 0; s < series.size() && !encoding.names.forcings.empty(); ++s)
        if (!times[s].empty() && times[s].back() > timeline.times[series.stretches[s].last()]) {
            printNote(Message("Beyond the table's last row, the forcings keep their last values. Later rows that hold "
                              "only forcings supply others."));
            break;
        }
    ThreadPool pool;
    BatchSolver solver(pool);
    const Samples onward = continuationOf(solver, model, series, depths);
    const Outcome& outcome = solver.solve(model, onward);

    CsvWriter csv;
    if (!data.seriesColumn.empty())
        csv.text(data.seriesColumn);
    csv.text(encoding.names.time).texts(encoding.names.inputs).endRow();
    for (int s = 0; s < series.size(); ++s)
        for (int i = 0, row = 0; i < count(times[s]); ++i) {
            while (onward.record->depths[onward.stretches[s].at(row)] < depths[s][i])
                ++row;
            if (!data.seriesColumn.empty())
                csv.text(timeline.series[s]);
            encoding.names.dates ? csv.text(dateText(times[s][i])) : csv.number(times[s][i]);
            writeValues(csv, encoding.inputs, outcome.rowOutputs.row(outcome.firstRows[s] + row));
            csv.endRow();
            if (i % 4096 == 0)
                printResult(csv.take());
        }
    printResult(csv.take());
    requireWholeSeries(outcome);
    return 0;
}

} // namespace odescope::commands
