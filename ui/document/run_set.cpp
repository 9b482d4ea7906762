#include "ui/document/run_set.h"

#include "core/base/errors.h"
#include "core/model/split.h"

#include <map>
#include <set>

namespace odescope {
namespace {

/// The pictures of images are dear, so while training they are renewed only after so many of its seconds.
constexpr double imagePictureSeconds = 3;

/// A last test that takes longer would only keep a core from the runs that are shown.
constexpr std::chrono::seconds graceTime(3);

void note(RunEntry& entry, Run::Status status) {
    const Snapshot& latest = *status.latest;
    if (!entry.picturedAt && status.latest != entry.status.latest)
        entry.picturedAt = latest.seconds;
    const double age = latest.seconds - entry.picturedAt.value_or(latest.seconds);
    const bool holds = entry.pictured && status.playing && latest.dataset->images &&
                       latest.model.experiment == entry.pictured->model.experiment &&
                       age < std::min(imagePictureSeconds, latest.seconds / 2);
    // The run may be deep in a slow step, but the pictures are of the new settings at once.
    if (entry.pictured && latest.model.experiment != entry.setup.experiment) {
        entry.pictured = withSetup(entry.pictured, entry.setup.experiment, entry.pictured->dataset);
    } else if (!holds) {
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

History untrained(const Setup& setup) {
    return History::startingAt({createModel(setup.experiment, *setup.dataset), {}, setup.dataset});
}

Setup setupAtEndOf(const History& history) {
    return {history.snapshots.back()->model.experiment, history.snapshots.back()->dataset};
}

Run::Status restingStatus(const RunState& state) {
    return {state.history.snapshots.back(), false, true, state.problem};
}

std::shared_ptr<RunState> shared(RunState state) {
    return std::make_shared<RunState>(std::move(state));
}

/// A run that has stood still keeps its state, which earlier lists then share.
void updateState(RunEntry& entry) {
    if (!entry.run)
        return;
    const Run::Status status = entry.run->status();
    entry.wasPlaying = status.playing;
    if (!status.settled || !entry.state->measured || entry.state->history.snapshots.back() != status.latest ||
        entry.state->problem != status.problem)
        entry.state = shared(entry.run->state());
}

QString solverName(const Experiment& experiment) {
    const SolverSettings& solver = experiment.solver;
    return QString::fromStdString(choiceName(experiment, "solver.method")) + u' ' +
           (solver.adaptive()
                ? QString::number(solver.rtol, 'e', 0).replace(QStringLiteral("e-0"), QStringLiteral("e-"))
                : QStringLiteral("×%1").arg(solver.steps));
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

void RunSet::rename() {
    std::map<QString, int> uses;
    const auto withSolver = [](const RunEntry& each) {
        return each.name + QStringLiteral(", ") + solverName(each.setup.experiment);
    };
    for (RunEntry& each : entries_) {
        each.name = strategyName(each.setup.experiment);
        ++uses[each.name];
        ++uses[withSolver(each)];
    }
    for (RunEntry& each : entries_)
        if (uses[each.name] > 1)
            each.name = uses[withSolver(each)] == 1 ? withSolver(each)
                                                    : QStringLiteral("%1 (%2)").arg(each.name).arg(each.number);
}

bool RunSet::playing() const {
    return std::ranges::any_of(entries_, [](const RunEntry& each) { return each.status.playing; });
}

bool RunSet::settled() const {
    return std::ranges::all_of(entries_, [](const RunEntry& each) { return each.status.settled; });
}

void RunSet::launch(RunEntry& entry) {
    entry.run.reset();
    entry.pictured.reset();
    entry.grace = QDeadlineTimer::Forever;
    note(entry, restingStatus(*entry.state));
    if (!entry.active && entry.state->measured)
        return;
    entry.run = std::make_unique<Run>(*entry.state, scheduler_);
    entry.run->setSpeed(speed_);
    note(entry, entry.run->status());
}

void RunSet::activate(RunEntry& entry) {
    entry.active = true;
    if (!entry.run)
        launch(entry);
}

RunList RunSet::capture() {
    std::ranges::for_each(entries_, updateState);
    return {{entries_.begin(), entries_.end()}, selected_};
}

void RunSet::restore(const RunList& list, bool resume) {
    std::ranges::for_each(entries_, updateState);
    std::vector<RunEntry> before = std::exchange(entries_, {});
    for (const RunRecord& record : list.runs) {
        const auto same = std::ranges::find(before, record.state, &RunEntry::state);
        RunEntry& restored = entries_.emplace_back(same == before.end() ? RunEntry() : std::move(*same));
        static_cast<RunRecord&>(restored) = record;
        if (!restored.run)
            launch(restored);
        if (resume && record.wasPlaying)
            restored.run->play();
    }
    selected_ = list.selected;
    rename();
    poll();
}

void RunSet::restore(const Workspace& workspace) {
    entries_.clear();
    selected_ = lastId_ + 1 + workspace.selected;
    for (const Workspace::SavedRun& saved : workspace.runs) {
        const Setup setup = setupAtEndOf(saved.history);
        // An active run may have been saved while it trained, between two tests.
        entries_.push_back({{++lastId_,
                             saved.colour,
                             freeNumber(setup, saved.number),
                             {},
                             setup,
                             saved.active,
                             saved.inherited,
                             false,
                             shared({saved.history, !saved.active})}});
        launch(entries_.back());
    }
    rename();
}

int RunSet::freeNumber(const Setup& setup, int wish) const {
    const QString strategy = strategyName(setup.experiment);
    std::set<int> taken{0};
    for (const RunEntry& each : entries_)
        if (strategyName(each.setup.experiment) == strategy)
            taken.insert(each.number);
    return taken.contains(wish) ? *taken.rbegin() + 1 : wish;
}

int RunSet::freeColour() const {
    int colour = 0;
    while (std::ranges::count(active(), colour, &RunEntry::colour) > 0)
        ++colour;
    return colour;
}

int RunSet::add(History history, bool inherited) {
    const Setup setup = setupAtEndOf(history);
    entries_.push_back({{++lastId_,
                         freeColour(),
                         freeNumber(setup),
                         {},
                         setup,
                         true,
                         inherited,
                         false,
                         shared({std::move(history)})}});
    launch(entries_.back());
    return lastId_;
}

void RunSet::retire(int id, const Dataset& next) {
    RunEntry& old = entry(id);
    old.active = false;
    old.run->pause();
    const DataSettings& data = old.setup.experiment.data;
    const bool drawn = (data.generator == Generator::None && data.file.empty()) || !data.curve.empty();
    const bool holdsDrawing = drawn && old.setup.dataset->size() > 0 && old.setup.dataset.get() != &next;
    // Settings that were only clicked through have nothing to lose.
    if (old.run->status().latest->step() == 0 && !old.inherited && !holdsDrawing)
        std::erase_if(entries_, [&](const RunEntry& each) { return each.id == id; });
}

void RunSet::change(const Setup& next, bool afresh) {
    poll();
    const bool wasPlaying = playing();
    const Setup before = selected().setup;
    std::vector<std::pair<int, Setup>> plan;
    for (const RunEntry* each : active())
        plan.emplace_back(each->id, each->id == selected_ ? next : following(each->setup, before, next));

    for (const auto& [id, setup] : plan) {
        if (!afresh && trainsOnUnder(entry(id).setup, setup)) {
            entry(id).setup = setup;
            entry(id).run->change(setup.experiment, setup.dataset);
            continue;
        }
        retire(id, *setup.dataset);
        const int successor = add(untrained(setup), false);
        if (id == selected_)
            selected_ = successor;
        if (wasPlaying)
            entry(successor).run->play();
    }
    rename();
    poll();
}

void RunSet::start(const Setup& setup, bool beside) {
    start(untrained(setup), false, beside);
}

void RunSet::start(History history, bool inherited, bool beside) {
    if (beside && count(active()) >= mostActive)
        throw InputError("At most {} runs can be side by side.", mostActive);
    while (!beside && !active().empty())
        retire(active().front()->id, *history.snapshots.back()->dataset);
    selected_ = add(std::move(history), inherited);
    rename();
    poll();
}

bool RunSet::reset() {
    bool changed = false;
    for (RunEntry& each : entries_) {
        if (!each.active)
            continue;
        History first = each.inherited ? each.history() : untrained(each.setup);
        const SharedSnapshot start = withSetup(first.snapshots.front(), each.setup.experiment, each.setup.dataset);
        const Run::Status now = each.run->status();
        changed |= now.playing || now.latest->step() != start->step() || now.latest->model != start->model;
        first.cutAfter(start->step());
        each.state = shared({History::startingAt(*start, first.metrics)});
        launch(each);
    }
    return changed;
}

bool RunSet::select(int id) {
    if (id == selected_)
        return false;
    if (!entry(id).active) {
        setPlaying(false);
        for (RunEntry& each : entries_)
            each.active = false;
        activate(entry(id));
    }
    selected_ = id;
    poll();
    return true;
}

bool RunSet::setActive(int id, bool isActive) {
    RunEntry& changed = entry(id);
    if (changed.active == isActive || (!isActive && count(active()) == 1))
        return false;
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
        activate(changed);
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
    return true;
}

bool RunSet::remove(int id) {
    if (count(entries_) == 1)
        return false;
    std::erase_if(entries_, [&](const RunEntry& each) { return each.id == id; });
    if (id == selected_)
        select(active().empty() ? entries_.back().id : active().front()->id);
    rename();
    return true;
}

void RunSet::splitDrawingsAnew() {
    for (RunEntry& each : entries_) {
        const DataSettings& data = each.setup.experiment.data;
        if (!each.active || each.inherited || data.generator != Generator::None || !data.file.empty())
            continue;
        const Run::Status now = each.run->status();
        if (now.playing || now.latest->step() > 0 ||
            now.latest->model.encoding.holdout == freshHoldout(now.latest->model, *each.setup.dataset))
            continue;
        each.state = shared({untrained(each.setup)});
        launch(each);
    }
}

void RunSet::setPlaying(bool isPlaying) {
    if (isPlaying)
        splitDrawingsAnew();
    for (const RunEntry* each : active())
        isPlaying ? each->run->play() : each->run->pause();
}

void RunSet::stepOnce() {
    splitDrawingsAnew();
    for (const RunEntry* each : active())
        each->run->stepOnce();
}

void RunSet::setSpeed(double stepsPerSecond) {
    speed_ = stepsPerSecond;
    for (const RunEntry& each : entries_)
        if (each.run)
            each.run->setSpeed(speed_);
}

void RunSet::holdPictures() {
    for (RunEntry& each : entries_)
        each.picturedAt.reset();
}

bool RunSet::poll() {
    bool changed = false;
    for (RunEntry& each : entries_) {
        if (!each.run)
            continue;
        Run::Status status = each.run->status();
        changed |= status != each.status;
        note(each, std::move(status));
        if (each.active || each.grace.isForever())
            each.grace = each.active ? QDeadlineTimer(QDeadlineTimer::Forever) : QDeadlineTimer(graceTime);
        // A trainer holds a copy of the data, which a run that was put aside does not need.
        if (!each.active && (each.status.settled || each.grace.hasExpired())) {
            updateState(each);
            each.run.reset();
            note(each, restingStatus(*each.state));
        }
    }
    return changed;
}

} // namespace odescope
