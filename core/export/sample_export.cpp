#include "core/export/sample_export.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/io/tables/csv.h"
#include "core/tasks/task.h"

namespace odescope {

void writeSamples(const Model& model, const Draws& draws, FunctionRef<void(std::string_view)> write,
                  const Progress& progress) {
    if (!taskOf(model.experiment).hasBase)
        throw InputError("Only a density has samples, and this model's task is {}.", taskOf(model.experiment).name);
    const Encoding& encoding = model.encoding;
    const bool namesClass = model.experiment.model.isConditional() && !draws.label;
    CsvWriter csv;
    csv.texts(encoding.names.inputs).texts(namesClass ? encoding.names.targets : Names()).endRow();
    write(csv.take());

    ThreadPool pool;
    BatchSolver solver(pool);
    const int block = (1 << 19) / std::max(model.experiment.model.inputs, 2);
    int failures = 0;
    for (int first = 0; first < draws.count; first += block) {
        progress.reach(first, draws.count);
        const Samples samples = drawSamples(
            solver, model, {std::min(block, draws.count - first), draws.seed, draws.label, first}, progress);
        for (int row = 0; row < samples.size(); ++row) {
            // A float would lose the digits of a column that lies far from zero.
            for (int c = 0; c < samples.inputs.columns(); ++c)
                encoding.inputs.mean.empty() ? csv.number(samples.inputs(row, c))
                                             : csv.number(encoding.inputs.decode(c, samples.inputs(row, c)));
            if (namesClass)
                csv.text(encoding.names.classes[samples.labels[row]]);
            csv.endRow();
            failures += std::isnan(samples.inputs(row, 0)) ? 1 : 0;
        }
        write(csv.take());
    }
    if (failures > 0)
        throw JobError(Message::counted(failures, "%n sample could not be solved, and its cells are empty.",
                                        "%n samples could not be solved, and their cells are empty."));
}

} // namespace odescope
