#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/io/source.h"
#include "core/io/stores/model_file.h"
#include "core/train/objective.h"

#include <cmath>
#include <numeric>

namespace odescope::commands {

int evaluate(const ModelAndData& options, const Common& common) {
    const Model model = openModel(options.model, common.assignments);
    Import data = readDataFor(options.data, model, Answers::Needed);
    printNotes(data.notes);
    const Samples samples = model.encoding.encode(std::exchange(data.dataset, {}));
    if (samples.record && std::ranges::none_of(samples.stretches, [&](const Stretch& series) {
            return scoredCells(*samples.record, series) > 0;
        }))
        throw InputError("{} has no values behind the first rows of its series, so there is nothing to score.",
                         options.data);
    requireApart(options.gradient, {options.model, options.data, model.experiment.data.file});

    if (!options.gradient.empty())
        requireWritable(options.gradient);

    ThreadPool pool;
    BatchSolver solver(pool);
    const Outcome& outcome =
        solver.solve(model, samples,
                     {.gradient = options.gradient.empty() ? Gradient::None : Gradient::OfLoss, .keep = Keep::Scores});
    for (int row = 0; row < outcome.size(); ++row)
        if (outcome.status[row] != SolveStatus::Done)
            throw JobError((samples.record ? Message("Series {} could not be solved.", row + 1)
                                           : Message("Row {} could not be solved.", row + 1))
                               .then(describe(outcome.status[row])));
    if (!options.gradient.empty())
        writeGradient(options.gradient, model, outcome.gradient);
    const Score score = scoreOf(model, samples, outcome);
    std::vector<int> rows(samples.size());
    std::iota(rows.begin(), rows.end(), 0);
    // The model's training rows may be gone, so the constant guess is the best one for these.
    const Baseline baseline = taskOf(model.experiment).baseline(samples, model.encoding, rows, rows);
    printNote(verdictAgainst(baseline, score));
    if (const std::optional<double> trusted = trustedLoss(solver, model, samples, {.keep = Keep::Scores});
        trusted &&
        !(std::abs(*trusted - score.loss) <= taskOf(model.experiment).lossTolerance(score.loss, model.encoding)))
        printNote(
            Message("This loss is that of the model's coarse solver. Under an accurate solve it is {:.4g}.", *trusted));
    printFigures({{"loss", score.loss + score.penalty},
                  {"task_loss", score.loss},
                  {"accuracy", score.accuracy},
                  {"balanced_accuracy", score.balancedAccuracy},
                  {"baseline_loss", baseline.loss},
                  {"baseline_accuracy", baseline.accuracy},
                  {"nfe", score.nfe},
                  {"backward_nfe", score.backwardNfe},
                  {"parameters", count(model.weights)}});
    return 0;
}

} // namespace odescope::commands
