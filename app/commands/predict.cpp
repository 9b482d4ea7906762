#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/data/places.h"
#include "core/io/source.h"
#include "core/tasks/logits.h"
#include "core/tasks/task.h"
#include "core/train/batch_solver.h"

#include <numeric>

namespace odescope::commands {
namespace {

/// Rows are solved a block at a time, so that the results take about this many numbers however long the table is.
/// The larger a block, the more alike are the neighbours in a tile.
constexpr int blockValues = 1 << 23;
constexpr int printedRows = 1 << 12;

void writeRow(CsvWriter& csv, const Model& model, const Outcome& outcome, int row) {
    const std::span<const float> outputs = outcome.outputs.row(row);
    writeValues(csv, model.encoding.targets, outputs);
    csv.number(outcome.nfe[row]);
    if (taskOf(model.experiment).predictsClass()) {
        const int best = mostLikely(outputs);
        csv.text(outcome.status[row] == SolveStatus::Done ? model.encoding.names.classes[best] : "");
        const double likeliest = probabilityOf(outputs, best);
        csv.number(static_cast<float>(likeliest));
        for (const float logit : outputs)
            csv.number(static_cast<float>(likeliest * std::exp(logit - outputs[best])));
    }
}

/// Writing numbers takes as long as solving a cheap model, so the threads share it too.
void printRows(ThreadPool& pool, int rows, FunctionRef<void(CsvWriter&, int row)> write) {
    std::vector<std::string> texts(pool.threads());
    for (int first = 0; first < rows; first += pool.threads() * printedRows) {
        pool.run(pool.threads(), [&](int part, int /*worker*/) {
            CsvWriter csv;
            for (int row = first + part * printedRows; row < std::min(rows, first + (part + 1) * printedRows); ++row) {
                write(csv, row);
                csv.endRow();
            }
            texts[part] = csv.take();
        });
        for (const std::string& text : texts)
            printResult(text);
    }
}

/// A row's NFE is that of its whole series.
void printSeries(ThreadPool& pool, const Model& model, const Samples& samples, const std::vector<int>& fileRows) {
    BatchSolver solver(pool);
    const Outcome& outcome = solver.solve(model, samples);
    std::vector<std::pair<int, int>> places(fileRows.size());
    for (int series = 0; series < samples.size(); ++series)
        for (int row = 0; row < samples.stretches[series].rows; ++row)
            places[fileRows[samples.stretches[series].at(row)]] = {outcome.firstRows[series] + row,
                                                                   outcome.nfe[series]};
    printRows(pool, count(places), [&](CsvWriter& csv, int row) {
        writeValues(csv, model.encoding.inputs, outcome.rowOutputs.row(places[row].first));
        csv.number(places[row].second);
    });
    requireWholeSeries(outcome);
}

} // namespace

int predict(const ModelAndData& options, const Common& common) {
    const Model model = openModel(options.model, common.assignments);
    Import data = readDataFor(options.data, model, Answers::Ignored);
    printNotes(data.notes);
    const Samples samples = model.encoding.encode(std::exchange(data.dataset, {}));
    const Experiment& experiment = model.experiment;

    CsvWriter header;
    header.texts(defaultNames(0, taskOf(experiment).reportedValues(experiment.model), 0).targets).text("nfe");
    if (taskOf(experiment).predictsClass()) {
        header.text("label").text("probability");
        for (int c = 0; c < experiment.model.outputs; ++c)
            header.text(fmt::format("p{}", c));
    }
    if (!data.files.empty())
        header.text("file");
    header.endRow();
    printResult(header.take());

    ThreadPool pool;
    if (samples.record) {
        printSeries(pool, model, samples, data.fileRows);
        return 0;
    }
    BatchSolver solver(pool);
    const std::vector<std::uint32_t> places = placesOf(samples);
    // Batch control cuts a block into batches, which must not depend on the model's size.
    const int blockRows = experiment.solver.pooled()
                              ? 1 << 16
                              : blockValues / (experiment.model.stateSize() + experiment.model.outputs + 12);
    int failures = 0;
    Message firstFailure;
    for (int first = 0; first < samples.size(); first += blockRows) {
        std::vector<int> rows(std::min(blockRows, samples.size() - first));
        std::iota(rows.begin(), rows.end(), first);
        // Under batch control a row's result depends on its neighbours, so they stay those of the file.
        if (!experiment.solver.pooled())
            sortByPlace(rows, places);
        const Outcome& outcome = solver.solve(model, samples, {.rows = rows});
        std::vector<int> positions(rows.size());
        for (int i = 0; i < count(rows); ++i)
            positions[rows[i] - first] = i;
        printRows(pool, count(rows), [&](CsvWriter& csv, int row) {
            writeRow(csv, model, outcome, positions[row]);
            if (!data.files.empty())
                csv.text(data.files[first + row]);
        });
        for (const int i : positions)
            if (outcome.status[i] != SolveStatus::Done && failures++ == 0)
                firstFailure = Message("The first is row {}.", rows[i] + 1).then(describe(outcome.status[i]));
    }
    if (failures > 0)
        throw JobError(Message::counted(failures, "%n row could not be solved, and its outputs are empty.",
                                        "%n rows could not be solved, and their outputs are empty.")
                           .then(firstFailure));
    return 0;
}

} // namespace odescope::commands
