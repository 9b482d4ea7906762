#pragma once

#include "core/analysis/paths.h"
#include "core/analysis/series_paths.h"
#include "core/base/once.h"
#include "core/model/model.h"

namespace odescope {

/// The rows of a dataset that pictures use. Choosing them takes a pass over all.
struct RowChoice {
    std::vector<int> shown;    ///< drawn as dots or images; like the other lists, indices into the dataset
    std::vector<bool> heldOut; ///< for each shown row
    std::vector<int> followed; ///< along the depth
    std::vector<int> scored;   ///< the held-out rows, or the training rows if there are none
    bool holdsRowsOut = false;
};

/// What all analyses of one model on one dataset have in common, on whichever threads they are.
struct AnalysisResults {
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Dataset> dataset;
    std::shared_ptr<Once<RowChoice>> rows; ///< also shared with the other steps of the same run
    Once<double> usualNfe;
    Once<Outcome> shownOutcome;
    Once<Paths> paths;
    Once<Paths> grid;
    Once<Paths> samplePaths;
    std::array<Once<SeriesPaths>, 2> seriesPaths; ///< quick, and whole
    Once<std::vector<Axis>> stateAxes;
};

/// Finds the results that some analysis still holds. Any thread may call it.
class AnalysisCache {
public:
    /// The results for this pair, or new and empty ones. Pairs are told apart by address, so neither object may change
    /// or be null. The results keep both alive; the cache itself keeps nothing alive.
    std::shared_ptr<AnalysisResults> resultsFor(std::shared_ptr<const Model> model,
                                                std::shared_ptr<const Dataset> dataset);

private:
    std::mutex mutex_;
    std::vector<std::weak_ptr<AnalysisResults>> known_;
};

} // namespace odescope
