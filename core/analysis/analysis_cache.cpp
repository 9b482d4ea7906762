#include "core/analysis/analysis_cache.h"

namespace odescope {

std::shared_ptr<AnalysisResults> AnalysisCache::resultsFor(std::shared_ptr<const Model> model,
                                                           std::shared_ptr<const Dataset> dataset) {
    const std::lock_guard lock(mutex_);
    std::erase_if(known_, [](const auto& results) { return results.expired(); });
    auto rows = std::make_shared<Once<RowChoice>>();
    for (const std::weak_ptr<AnalysisResults>& each : known_) {
        std::shared_ptr<AnalysisResults> results = each.lock();
        if (!results || results->dataset != dataset)
            continue;
        if (results->model == model)
            return results;
        if (results->model->experiment == model->experiment &&
            results->model->encoding.holdout == model->encoding.holdout)
            rows = results->rows;
    }
    auto results = std::make_shared<AnalysisResults>();
    results->model = std::move(model);
    results->dataset = std::move(dataset);
    results->rows = std::move(rows);
    known_.push_back(results);
    return results;
}

} // namespace odescope
