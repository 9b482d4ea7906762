#pragma once

#include "core/io/common/files.h"
#include "core/schema/setting.h"
#include "core/schema/strategies.h"
#include "core/train/metrics.h"

#include <functional>

namespace odescope {

/// What to compare: each strategy with each value of the sweep, over several seeds.
struct StudyPlan {
    Experiment base;
    /// The data, unless a generator makes it anew for each seed.
    std::optional<Dataset> dataset;
    Names strategies;  ///< from strategyNames(); none means the base model as it is
    std::string sweep; ///< KEY=VALUE,VALUE,… or empty; a list as a value needs its brackets
    int seeds = 5;     ///< runs of each variant, with seeds that count up from its own
    /// Widen or narrow each field until its model has about as many parameters as the first.
    bool matchParameters = false;
    /// In a sweep of the objective, each gets its own size and steps, but for these settings.
    SettingKeys named = {};
};

/// One variant, trained with one seed.
struct StudyRun {
    Metrics metrics;
    Score test;            ///< on the training rows if none are held out
    double seconds = 0;    ///< in training steps, without tests
    bool diverged = false; ///< it ended in a failure, and has the scores of its last good weights
    Baseline baseline;     ///< on the same rows
    bool realFlow = true;  ///< its fit holds under an exact solve; see checkFlow()
};

/// One strategy with one value of the sweep.
struct StudyVariant {
    std::string name;
    Experiment experiment; ///< with its task and sizes known, and the first seed
    int parameters = 0;
    std::vector<StudyRun> runs; ///< in the order of the seeds
};

using StudyResults = std::vector<StudyVariant>;

/// Widens or narrows the field until the model has about `wanted` parameters. The hidden widths keep their proportions.
/// The experiment needs its task and sizes. Throws InputError if the field has no hidden layer.
void matchParameters(Experiment& experiment, int wanted);

/// The variants without their runs: strategy by strategy, and within each in the order of the sweep. Nothing is
/// trained, so it serves to check a plan. Throws InputError if a variant has no meaning or would not fit in memory, if
/// the sweep would change a given `dataset`, or unless there are from 1 to 10,000 runs.
StudyResults variantsOf(const StudyPlan& plan);

/// Trains all runs, one on each of availableCores() threads, and blocks until they are done. Finished runs and
/// checkpoints are kept under `folder`, and found there by their settings and data, so a study that was stopped or
/// extended does only what is missing. Returns nothing if it was stopped.
///
/// A run that diverges is a result. The first run that fails otherwise, as when it cannot be written, stops the others
/// and is thrown. Before training, it throws InputError as variantsOf() does, or if the folder is not writable.
///
/// `onProgress` must not be empty. It is called from the threads, one call at a time; `done` and `total` count runs.
std::optional<StudyResults> runStudy(const StudyPlan& plan, const Path& folder, const std::stop_token& stop,
                                     const std::function<void(double fraction, int done, int total)>& onProgress);

} // namespace odescope
