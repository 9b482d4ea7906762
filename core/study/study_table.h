#pragma once

#include "core/study/study.h"

namespace odescope {

/// The mean and the sample standard deviation of the values that are not NaN.
struct Spread {
    double mean = noValue;
    double deviation = noValue;
};
Spread spreadOf(const std::vector<double>& values);

/// The results for people to read, as mean ± deviation; the first row is the header.
std::vector<Names> studyTable(const StudyResults& results);

std::string studyCsv(const StudyResults& results);
std::string studyMarkdown(const StudyResults& results);
std::string studyLatex(const StudyResults& results);

} // namespace odescope
