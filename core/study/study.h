#pragma once

#include "core/io/common/files.h"
#include "core/schema/strategies.h"
#include "core/train/metrics.h"

#include <functional>

namespace odescope {

/// What to compare: each strategy with each value of the sweep, over several seeds.
struct StudyPlan {
    Experiment base;
    /// The data, unless a generator makes it anew for each seed.
    std::optional<Dataset> dataset;
    Names strategies;  ///< none means the base model as it is
    std::string sweep; ///< KEY=VALUE,VALUE,…
    int seeds = 5;
    /// Widen or narrow each field until its model has about as many parameters as the first.
    bool matchParameters = false;
};

struct StudyRun {
    Metrics metrics;
    Score test; ///< on the training rows if none are held out
    double seconds = 0;
    bool diverged = false;
};

struct StudyVariant {
    std::string name;
    Experiment experiment;
    int parameters = 0;
    std::vector<StudyRun> runs;
};

using StudyResults = std::vector<StudyVariant>;

/// Widens or narrows the field until the model has about `wanted` parameters.
void matchParameters(Experiment& experiment, int wanted);

/// The variants without their runs. Throws InputError if one has no meaning.
StudyResults variantsOf(const StudyPlan& plan);

/// Trains one run on each thread. Finished runs are kept under `folder`, and found there by their settings and data, so
/// a study that was stopped or extended does only what is missing. Returns nothing if it was stopped.
/// The first run that fails, as when it cannot be written, stops the others and is thrown.
/// `onProgress` is called from the threads, one call at a time.
std::optional<StudyResults> runStudy(const StudyPlan& plan, const Path& folder, const std::stop_token& stop,
                                     const std::function<void(double fraction, int done, int total)>& onProgress);

} // namespace odescope
