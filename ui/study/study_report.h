#pragma once

#include "core/study/study.h"
#include "ui/figures/figure.h"

namespace odescope {

/// Each variant's mean over seeds, in a band from its lowest seed to its highest.
Figure studyFigure(const StudyResults& results, const Theme& theme);

/// Throws InputError if a report there would replace a file that no study wrote.
void requireStudyFolder(const Path& folder);

/// Writes table.csv, .md and .tex, and curves.png, .svg, .pdf and .csv.
void writeStudyReport(const Path& folder, const StudyResults& results);

} // namespace odescope
