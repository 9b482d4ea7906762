#pragma once

#include "core/io/common/files.h"
#include "ui/document/scene.h"
#include "ui/lessons/claim.h"

namespace odescope {

/// A few sentences, what the window shall show with them, and a claim that the live runs must bear out.
struct LessonStep {
    QString title;
    QString text;
    QString tryThis;
    Scene scene;
    std::optional<Claim> claim;
    /// Tells the step from all others, and from itself after its author has changed more than its words.
    std::string key;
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
/// Throws InputError, naming the file and the step.
Lesson readLesson(const Path& path, const Progress& progress = {});
/// Adds the step, without its claim, to the lesson in the file, or begins one. Rows that no generator makes go with it.
void appendStep(const Path& path, const LessonStep& step);

} // namespace odescope
