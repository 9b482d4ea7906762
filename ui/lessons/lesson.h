#pragma once

#include "core/io/files.h"
#include "ui/document/setup.h"
#include "ui/figures/view_options.h"
#include "ui/lessons/claim.h"

namespace odescope {

/// A few sentences, what the window shall show with them, and a claim that the live runs must bear out.
struct LessonStep {
    QString title;
    QString text;
    QString tryThis;
    std::vector<Setup> runs;
    Arrangement views;
    double depth = 1;
    std::optional<Probe> probe;
    bool plays = true;
    std::optional<Claim> claim;
};

struct Lesson {
    QString title;
    std::vector<LessonStep> steps;
};

struct LessonTitle {
    QString title;
    QString path;
};

std::vector<LessonTitle> builtInLessons();
/// A JSON file with steps, as against an experiment.
bool isLessonFile(const Path& path);
/// Throws InputError, naming the file and the step.
Lesson readLesson(const Path& path);
/// Adds the step, without its claim, to the lesson in the file, or begins one. Rows that no generator makes go with it.
void appendStep(const Path& path, const LessonStep& step);

} // namespace odescope
