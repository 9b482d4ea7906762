#pragma once

#include "core/study/study.h"

namespace odescope {

/// The mean and the sample standard deviation of the values that are not NaN. The mean needs one such value, and the
/// deviation two; otherwise they are `noValue`.
struct Spread {
    double mean = noValue;
    double deviation = noValue;
};
Spread spreadOf(const std::vector<double>& values);

/// The results for people to read, as mean ± deviation; the first row is the header. One row follows for each variant.
/// Headings are translated by inWords(). Accuracy is in per cent, and is left out if no variant classifies.
std::vector<Names> studyTable(const StudyResults& results);

/// The results for programs: fixed English column names, numbers in full, and accuracy from 0 to 1.
std::string studyCsv(const StudyResults& results);
/// These two give studyTable() as a Markdown table and as a LaTeX `tabular`, with its cells escaped.
std::string studyMarkdown(const StudyResults& results);
std::string studyLatex(const StudyResults& results);

/// A sentence for each variant that is no better than a constant guess on most of its seeds.
Messages studyCautions(const StudyResults& results);

} // namespace odescope
