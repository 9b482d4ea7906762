#include "ui/document/run_set.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "ui/document/workspace.h"

namespace odescope {
namespace {

/// The pictures of images are dear, so while training they are renewed only after so many of its seconds.
constexpr double imagePictureSeconds = 3;

/// The pictures and the window need a core too, unless they are seldom renewed.
int trainingThreads(const Setup& setup) {
    return setup.dataset->images ? availableCores() : std::clamp(availableCores() - 1, 1, 8);
}

void note(RunEntry& entry, Run::Status status) {
    const Snapshot& latest = *status.latest;
    if (!entry.picturedAt && status.latest != entry.status.latest)
        entry.picturedAt = latest.seconds;
    const double age = latest.seconds - entry.picturedAt.value_or(latest.seconds);
    const bool holds = entry.pictured && status.playing && latest.dataset->images &&
                       latest.model.experiment == entry.pictured->model.experiment &&
                       age < std::min(imagePictureSeconds, latest.seconds / 2);
    if (!holds) {
        entry.pictured = status.latest;
        entry.picturedAt = latest.seconds;
    }
    entry.status = std::move(status);
}

/// `other` with the data of `after`, and the changes from `before` that are not about the model.
Setup following(const Setup& other, const Setup& before, const Setup& after) {
    Experiment experiment = other.experiment;
    for (const Setting& setting : schema())
        if ((!setting.key.starts_with("model.") || after.experiment.task != before.experiment.task ||
             after.experiment.model.takesImages() != before.experiment.model.takesImages()) &&
            setting.get(before.experiment) != setting.get(after.experiment))
            setting.store(experiment, setting.get(after.experiment));
    experiment.data = after.experiment.data;
    experiment.task = after.experiment.task;
    return fitted(experiment, after.dataset);
}

/// A run starts from its last snapshot, so that is where the present setup goes.
History endingIn(History history, const Setup& setup) {
    Snapshot last = *history.snapshots.back();
    last.model.experiment = setup.experiment;
    last.dataset = setup.dataset;
    history.add(std::make_shared<const Snapshot>(std::move(last)));
    return history;
}

} // namespace

const RunEntry* RunSet::find(int id) const {
    const auto found = std::ranges::find(entries_, id, &RunEntry::id);
    return found == entries_.end() ? nullptr : &*found;
}

std::vector<const RunEntry*> RunSet::active() const {
    std::vector<const RunEntry*> found;
    for (const RunEntry& each : entries_)
        if (each.active)
            found.push_back(&each);
    return found;
}

QString RunSet::nameOf(const RunEntry& entry) const {
    const Experiment& own = entry.setup.experiment;
    QString name = strategyName(own.model);
    const auto isTwin = [&](const RunEntry& other) {
        return &other != &entry && (other.active || !entry.active) &&
               strategyName(other.setup.experiment.model) == name;
    };
    if (std::ranges::none_of(entries_, isTwin))
        return name;
    const auto sharesSolver = [&](const RunEntry& other) {
        return isTwin(other) && other.setup.experiment.solver == own.solver;
    };
    if (std::ranges::any_of(entries_, sharesSolver))
        return name + QStringLiteral(" (%1)").arg(1 + std::count_if(entries_.data(), &entry, isTwin));
    return QStringLiteral("%1, %2 %3")
        .arg(name, QString::fromStdString(choiceName(own, "solver.method")),
             own.solver.adaptive() ? QString::number(own.solver.rtol, 'e', 0).remove(u'0')
                                   : QStringLiteral("×%1").arg(own.solver.steps));
}

bool RunSet::playing() const {
    return std::ranges::any_of(entries_, [](const RunEntry& each) { return each.status.playing; });
}

bool RunSet::settled() const {
    return std::ranges::all_of(entries_, [](const RunEntry& each) { return each.status.settled; });
}

void RunSet::launch(RunEntry& entry, std::optional<History> history) const {
    const Setup& setup = entry.setup;

    entry.run = history ? std::make_unique<Run>(endingIn(std::move(*history), setup), trainingThreads(setup))
                        : std::make_unique<Run>(createModel(setup.experiment, *setup.dataset), setup.dataset,
                                                trainingThreads(setup));
    entry.run->setSpeed(speed_);
    note(entry, entry.run->status());
}

int RunSet::freeColour() const {
    int colour = 0;
    while (std::ranges::count(active(), colour, &RunEntry::colour) > 0)
        ++colour;
    return colour;
}

int RunSet::add(const Setup& setup, std::optional<History> history) {
    RunEntry entry{.id = ++lastId_, .setup = setup, .inherited = history.has_value()};
    launch(entry, std::move(history));
    // The oldest of those that are quick to train again goes first; a long run is the last to go.
    if (count(entries_) >= mostKept)
        entries_.erase(std::ranges::min_element(entries_, {}, [](const RunEntry& each) {
            return std::pair(each.active, std::max(each.status.latest->seconds, 5.0));
        }));
    entry.colour = freeColour();
    entries_.push_back(std::move(entry));
    return lastId_;
}

void RunSet::retire(int id) {
    RunEntry& old = entry(id);
    old.active = false;
    old.run->pause();
    if (old.run->status().latest->step() == 0 && !old.inherited)
        std::erase_if(entries_, [&](const RunEntry& each) { return each.id == id; });
}

void RunSet::change(const Setup& next) {
    poll();
    const bool wasPlaying = playing();
    const Setup before = selected().setup;
    std::vector<std::pair<int, Setup>> plan;
    for (const RunEntry* each : active())
        plan.emplace_back(each->id, each->id == selected_ ? next : following(each->setup, before, next));

    for (const auto& [id, setup] : plan) {
        if (sameStructure(entry(id).setup, setup)) {
            entry(id).setup = setup;
            entry(id).run->change(setup.experiment, setup.dataset);
            continue;
        }
        retire(id);
        const int successor = add(setup, {});
        if (id == selected_)
            selected_ = successor;
        if (wasPlaying)
            entry(successor).run->play();
    }
    poll();
}

void RunSet::start(const Setup& setup, std::optional<History> history, bool beside) {
    if (beside && count(active()) >= mostActive)
        throw InputError("At most {} runs can be side by side.", mostActive);
    while (!beside && !active().empty())
        retire(active().front()->id);
    selected_ = add(setup, std::move(history));
    poll();
}

void RunSet::reset() {
    for (RunEntry& each : entries_) {
        if (!each.active)
            continue;
        History fresh;
        fresh.add(each.run->snapshotAt(0));
        launch(each, each.inherited ? std::optional(fresh) : std::nullopt);
    }
}

void RunSet::select(int id) {
    if (!entry(id).active)
        for (RunEntry& each : entries_) {
            each.active = each.id == id;
            each.run->pause();
        }
    selected_ = id;
    poll();
}

void RunSet::setActive(int id, bool isActive) {
    RunEntry& changed = entry(id);
    if (changed.active == isActive || (!isActive && count(active()) == 1))
        return;
    if (isActive) {
        const Setup& shown = selected().setup;
        if (count(active()) >= mostActive)
            throw InputError("At most {} runs can be side by side.", mostActive);
        if (changed.setup.dataset->names != shown.dataset->names ||
            changed.setup.experiment.task != shown.experiment.task ||
            changed.setup.experiment.model.imageSize != shown.experiment.model.imageSize)
            throw InputError(
                "That run was made for another task or other columns, so it cannot be shown beside this one.");
        changed.colour = freeColour();
        if (changed.setup.dataset != shown.dataset) {
            DataSettings data = shown.experiment.data;
            data.standardize = changed.setup.experiment.data.standardizes();
            data.testFraction = changed.setup.experiment.data.testFraction;
            changed.setup.experiment.data = data;
            changed.setup.dataset = shown.dataset;
            changed.run->change(changed.setup.experiment, shown.dataset);
        }
    }
    changed.active = isActive;
    if (isActive && playing())
        changed.run->play();
    else
        changed.run->pause();
    if (!selected().active)
        selected_ = active().front()->id;
    poll();
}

void RunSet::remove(int id) {
    if (count(entries_) == 1)
        return;
    std::erase_if(entries_, [&](const RunEntry& each) { return each.id == id; });
    if (id == selected_)
        select(active().empty() ? entries_.back().id : active().front()->id);
}

void RunSet::restore(const Workspace& workspace) {
    entries_.clear();
    selected_ = lastId_ + 1 + workspace.selected;
    for (const Workspace::SavedRun& saved : workspace.runs) {
        const Snapshot& last = *saved.history.snapshots.back();
        entries_.push_back(
            {++lastId_, saved.colour, {last.model.experiment, last.dataset}, saved.active, saved.inherited});
        launch(entries_.back(), saved.history);
    }
}

void RunSet::saveTo(Workspace& workspace) const {
    for (const RunEntry& each : entries_) {
        if (each.id == selected_)
            workspace.selected = count(workspace.runs);
        workspace.runs.push_back(
            {nameOf(each), endingIn(each.run->history(), each.setup), each.colour, each.active, each.inherited});
    }
}

void RunSet::setPlaying(bool isPlaying) {
    for (const RunEntry* each : active())
        isPlaying ? each->run->play() : each->run->pause();
}

void RunSet::stepOnce() {
    for (const RunEntry* each : active())
        each->run->stepOnce();
}

void RunSet::setSpeed(double stepsPerSecond) {
    speed_ = stepsPerSecond;
    for (const RunEntry& each : entries_)
        each.run->setSpeed(speed_);
}

void RunSet::holdPictures() {
    for (RunEntry& each : entries_)
        each.picturedAt.reset();
}

bool RunSet::poll() {
    bool changed = false;
    for (RunEntry& each : entries_) {
        Run::Status status = each.run->status();
        changed |= status != each.status;
        note(each, std::move(status));
    }
    return changed;
}

} // namespace odescope
