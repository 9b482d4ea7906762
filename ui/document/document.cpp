#include "ui/document/document.h"

#include "core/base/errors.h"
#include "ui/figures/figure.h"
#include "ui/jobs/job_dialog.h"

namespace odescope {
namespace {

/// Data that is read or generated anew can take seconds.
Setup withNewData(const std::function<Setup(const Progress&)>& make) {
    Setup next;
    runJob(Document::tr("Preparing the data…"), [&](const Progress& progress) {
        next = make(progress);
        progress.check();
    });
    return next;
}

} // namespace

Document::Document(QObject* parent) : QObject(parent) {
    poller_.setInterval(8);
    poller_.setTimerType(Qt::PreciseTimer);
    connect(&poller_, &QTimer::timeout, this, &Document::poll);
    runs_.start(withGenerator({{}, std::make_shared<Dataset>()}, Generator::Annuli));
    poller_.start();
}

SharedSnapshot Document::snapshotOf(const RunEntry& entry) const {
    return viewedStep_ ? entry.snapshotAt(*viewedStep_) : entry.status.latest;
}

Stage Document::stage(const Theme& theme, bool withMetrics) const {
    Stage stage{.depth = depth(), .probe = probe(), .theme = theme};
    for (const RunEntry* entry : runs_.active()) {
        const SharedSnapshot shown = viewedStep_ ? snapshotOf(*entry) : entry->pictured;
        stage.subjects.push_back({entry->name, entry->colour, shown,
                                  viewedStep_ ? shown->dataset : entry->setup.dataset,
                                  withMetrics ? entry->metrics() : Metrics{}});
    }
    return stage;
}

void Document::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Cancelled&) {
        // The user knows.
    } catch (const std::exception& error) {
        emit failed(text(explain(error)));
    }
    announce();
}

void Document::act(const QString& label, const std::function<bool()>& action, int gesture) {
    RunList before = runs_.capture();
    try {
        if (!action())
            return;
    } catch (...) {
        runs_.restore(before, true);
        throw;
    }
    const size_t steps = shown_->undo.past().size();
    shown_->undo.record(label, std::move(before), gesture);
    if (shown_->undo.past().size() > steps)
        keepWithinBudget();
    emit acted();
}

void Document::keepWithinBudget() {
    shown_->runs = runs_.capture();
    std::vector<Work*> works{&own_};
    for (auto& [key, work] : lessonSteps_)
        works.push_back(&work);
    budget.enforce(works);
}

void Document::announce() {
    viewedStep_.reset();
    if (setup().dataset->names.inputs != probedColumns_.inputs)
        shown_->probe.reset();
    runs_.poll();
    poller_.start();
    emit changed();
    emit progressed();
}

void Document::poll() {
    const bool moved = runs_.poll();
    if (runs_.settled())
        poller_.stop();
    if (moved)
        emit progressed();
}

void Document::returnTo(const RunList& runs) {
    runs_.poll();
    runs_.restore(runs, playing());
    emit acted();
}

void Document::undo() {
    if (!shown_->undo.past().empty())
        attempt([&] { returnTo(shown_->undo.undo(runs_.capture())); });
}

void Document::redo() {
    if (!shown_->undo.future().empty())
        attempt([&] { returnTo(shown_->undo.redo(runs_.capture())); });
}

void Document::change(const QString& label, const Setup& next, int gesture) {
    if (next.experiment != experiment() || next.dataset != setup().dataset)
        act(
            label,
            [&] {
                runs_.change(next);
                return true;
            },
            gesture);
}

void Document::edit(const QString& label, const std::function<Setup()>& next, int gesture) {
    attempt([&] { change(label, next(), gesture); });
}

void Document::set(std::string_view key, const SettingValue& value) {
    const Setting& setting = settingFor(key);
    if (setting.get(experiment()) == value)
        return;
    edit(text(setting.label), [&, present = setup()] {
        const auto make = [&](const Progress& progress) { return withSetting(present, setting, value, progress); };
        return remakesData(present.experiment, setting) ? withNewData(make) : make({});
    });
}

void Document::chooseGenerator(Generator generator) {
    attempt([&] {
        const Setup next = withNewData(
            [&, present = setup()](const Progress& progress) { return withGenerator(present, generator, progress); });
        act(tr("Dataset"), [&] {
            // A model that is training takes the new data as it comes; one that rests makes way for a fresh start.
            if ((playing() && next.experiment.model.takesImages() == experiment().model.takesImages() &&
                 !setup().dataset->isSeries()) ||
                runs_.active().size() > 1)
                runs_.change(next);
            else
                runs_.start(next);
            return true;
        });
    });
}

void Document::clearData() {
    if (setup().dataset->size() == 0 && lastStep() == 0)
        return;
    attempt([&] {
        act(tr("Clear data"), [&] {
            runs_.change(withDrawing(setup(), setup().dataset->pick({})), true);
            return true;
        });
    });
}

void Document::open(History start, bool inherited) {
    leaveLesson();
    attempt([&] {
        act(tr("Open"), [&] {
            runs_.start(std::move(start), inherited);
            return true;
        });
        shown_->probe.reset();
    });
}

void Document::compareUsualFour() {
    attempt([&] {
        act(tr("Compare the usual four"), [&] {
            const std::vector<Setup> four = usualFour(setup());
            for (const Setup& each : four)
                runs_.start(each, &each != four.data());
            runs_.setPlaying(true);
            return true;
        });
    });
}

void Document::selectRun(int id) {
    attempt([&] { act(tr("Select run"), [&] { return runs_.select(id); }); });
}

void Document::setRunActive(int id, bool active) {
    attempt([&] { act(active ? tr("Tick run") : tr("Untick run"), [&] { return runs_.setActive(id, active); }); });
}

void Document::removeRun(int id) {
    attempt([&] { act(tr("Remove run"), [&] { return runs_.remove(id); }); });
}

void Document::setPlaying(bool isPlaying) {
    attempt([&] {
        const bool begins = isPlaying && !playing();
        act(tr("Training"), [&] {
            runs_.setPlaying(isPlaying);
            return begins;
        });
    });
}

void Document::stepOnce() {
    attempt([&] {
        act(tr("Step"), [&] {
            runs_.stepOnce();
            return true;
        });
    });
}

void Document::reset() {
    attempt([&] { act(tr("Reset"), [&] { return runs_.reset(); }); });
}

void Document::newSeed() {
    set("seed", experiment().seed + 1);
}

void Document::resumeFromViewedStep() {
    attempt([&] {
        act(tr("Resume from here"), [&] {
            std::vector<History> pasts;
            for (const RunEntry* entry : runs_.active())
                pasts.emplace_back(entry->history()).cutAfter(snapshotOf(*entry)->step());
            for (const History& past : pasts)
                runs_.start(past, true, &past != pasts.data());
            runs_.setPlaying(true);
            return true;
        });
    });
}

void Document::setDepth(double fraction) {
    if (std::exchange(shown_->depth, std::clamp(fraction, 0.0, 1.0)) == shown_->depth)
        return;
    runs_.holdPictures();
    emit depthChanged();
}

void Document::setProbe(std::optional<Probe> probe) {
    shown_->probe = std::move(probe);
    probedColumns_ = setup().dataset->names;
    emit probeChanged();
}

int Document::firstStep() const {
    int first = lastStep();
    for (const RunEntry* entry : runs_.active())
        first = std::min(first, entry->snapshotAt(0)->step());
    return first;
}

int Document::lastStep() const {
    int last = 0;
    for (const RunEntry* entry : runs_.active())
        last = std::max(last, entry->status.latest->step());
    return last;
}

void Document::lookBack(std::optional<int> step) {
    if (step && playing())
        setPlaying(false);
    if (step)
        step = std::max(*step, firstStep());
    viewedStep_ = step && *step < lastStep() ? step : std::nullopt;
    emit progressed();
}

} // namespace odescope
