#pragma once

#include "core/base/thread_pool.h"
#include "ui/figures/sketch.h"

#include <QSizeF>

#include <list>

namespace odescope {

class SurveyCache;

/// Turns a stage into figures. It solves, so the window keeps it on a worker thread.
class Composer {
public:
    /// Composers with the same `cache` share their solves, from any threads.
    explicit Composer(int threads, std::shared_ptr<SurveyCache> cache = {});

    /// `panelSize` is that of one panel's plotting area. Throws Cancelled if asked to stop.
    Figure compose(const Stage& stage, const ViewOptions& options, QSizeF panelSize, Framing& framing,
                   const std::stop_token& stop = {});
    /// Surveys of the same model and data are reused.
    Survey& surveyOf(const Subject& subject, const std::stop_token& stop = {});

private:
    ThreadPool pool_;
    BatchSolver solver_{pool_};
    std::shared_ptr<SurveyCache> cache_;
    std::list<Survey> surveys_;
};

} // namespace odescope
