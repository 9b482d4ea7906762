#pragma once

#include "core/base/thread_pool.h"
#include "ui/figures/sketch.h"

#include <QSizeF>

#include <list>

namespace odescope {

class AnalysisCache;

/// Turns a stage into figures. It solves, so the window keeps it on a worker thread.
class Composer {
public:
    /// Composers with the same `cache` share their solves, from any threads.
    explicit Composer(int threads, std::shared_ptr<AnalysisCache> cache = {});

    /// `panelSize` is that of one panel's plotting area. Throws Cancelled if asked to stop.
    Figure compose(const Stage& stage, const ViewOptions& options, QSizeF panelSize, Framing& framing,
                   const std::stop_token& stop = {});
    /// Analyses of the same model and data are reused.
    ModelAnalysis& analysisOf(const Subject& subject, const std::stop_token& stop = {});

private:
    ThreadPool pool_;
    BatchSolver solver_{pool_};
    std::shared_ptr<AnalysisCache> cache_;
    std::list<ModelAnalysis> analyses_;
};

} // namespace odescope
