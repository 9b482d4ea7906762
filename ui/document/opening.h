#pragma once

#include "core/io/source.h"
#include "core/run/history.h"
#include "ui/document/setup.h"

namespace odescope {

/// A source as the first moment of a run.
struct Opened {
    History start;
    bool inherited = false;
    Message note; ///< what was changed or left out on the way in
    Message lack; ///< what belongs to a model, and could not be read
};

/// With the source's own data, and for a model with the curves beside it. If a model names no data, the `present` data
/// will do when it has the same columns. It reads files, so it belongs in a job. Throws InputError or Cancelled.
Opened openRun(const Path& path, const Source& source, const Setup& present, const Progress& progress);

/// For a table whose columns the user has chosen. It gets the settings that suit it, but keeps the strategy of
/// `present` unless that is the plain one.
Opened openRun(Source source, Dataset table, const Experiment& present, const Progress& progress = {});

/// A blank sheet on which motions are drawn with the pen. Nothing of them is held out.
Opened openMotionSheet(const Experiment& present);

} // namespace odescope
