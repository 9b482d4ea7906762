// The part of Document that saves works, puts them away and brings them back.
#include "ui/document/document.h"

namespace odescope {

Work& Document::shownWork() {
    shown_->runs = runs_.capture();
    shown_->panes = askForPanes();
    return *shown_;
}

Work& Document::ownWork() {
    return inLesson() ? own_ : shownWork();
}

void Document::announceSwitch() {
    probedColumns_ = setup().dataset->names;
    emit acted();
    announce();
    emit switched(shown_->panes);
    emit depthChanged();
    emit probeChanged();
}

void Document::setUp(const Scene& scene, const RunList& before) {
    RunList carried{{}, before.selected};
    std::ranges::copy_if(before.runs, std::back_inserter(carried.runs), &RunRecord::active);
    // A step that goes on with the runs of the one before finds them trained.
    const bool goesOn = std::ranges::equal(scene.runs, carried.runs, [](const Setup& wanted, const RunRecord& run) {
        return wanted.experiment == run.setup.experiment && *wanted.dataset == *run.setup.dataset;
    });
    runs_.restore(goesOn ? carried : RunList(), false);
    for (size_t i = 0; !goesOn && i < scene.runs.size(); ++i)
        runs_.start(scene.runs[i], i > 0);
    for (const RunEntry* entry : runs_.active())
        if (scene.plays && entry->status.latest->step() < entry->setup.experiment.training.steps)
            entry->run->play();
}

void Document::enterLessonStep(const std::string& key, const QString& name, const Scene& scene) {
    const Work& left = shownWork();
    try {
        if (const auto known = lessonSteps_.find(key); known != lessonSteps_.end())
            runs_.restore(known->second.runs, true);
        else
            setUp(scene, left.ofLesson() ? left.runs : RunList());
    } catch (...) {
        runs_.restore(left.runs, true);
        throw;
    }
    const Work fresh{
        .panes = scene.views, .depth = std::clamp(scene.depth, 0.0, 1.0), .probe = scene.probe, .lessonStep = name};
    shown_ = &lessonSteps_.try_emplace(key, fresh).first->second;
    keepWithinBudget();
    announceSwitch();
}

void Document::leaveLesson() {
    if (!inLesson())
        return;
    shownWork();
    shown_ = &own_;
    runs_.restore(own_.runs, false);
    announceSwitch();
}

std::vector<Work*> Document::lessonWorks() {
    shownWork();
    std::vector<Work*> works;
    for (auto& [key, work] : lessonSteps_)
        works.push_back(&work);
    return works;
}

void Document::restore(const Workspace& workspace, const Arrangement& panes, std::optional<FileOrigin> file,
                       bool saved) {
    leaveLesson();
    runs_.restore(workspace);
    own_ = {.runs = runs_.capture(),
            .panes = panes,
            .depth = workspace.depth,
            .probe = workspace.probe,
            .file = std::move(file)};
    own_.saved = saved ? std::optional(own_.version()) : std::nullopt;
    announceSwitch();
}

bool Document::modified() const {
    Version now{shown_->undo.revision()};
    for (const RunEntry& entry : runs_.all())
        if (entry.status.latest->step() > 0)
            now.steps.emplace_back(entry.id, entry.status.latest->step());
    return shown_->differsFromSaved(now);
}

void Document::markSaved(Work& work, const Version& version, FileOrigin file) {
    work.saved = version;
    work.file = std::move(file);
    emit progressed();
}

} // namespace odescope
