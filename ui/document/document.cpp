#include "ui/document/document.h"

#include "core/io/source.h"
#include "ui/document/workspace.h"
#include "ui/figures/figure.h"

namespace odescope {

/// Is pushed after it has been done, so that an edit that throws never reaches the stack.
class Document::Edit : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, State before, int gesture)
        : QUndoCommand(label), document_(document), before_(std::move(before)), after_(document.state()),
          gesture_(gesture) {}

    int id() const override { return gesture_ > 0 ? gesture_ : -1; }
    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Edit*>(later)->after_;
        return true;
    }
    void undo() override { document_.returnTo(before_); }
    void redo() override {
        if (!std::exchange(justDone_, false))
            document_.returnTo(after_);
    }

private:
    Document& document_;
    State before_;
    State after_;
    int gesture_;
    bool justDone_ = true;
};

Document::Document(QObject* parent) : QObject(parent) {
    undoStack_.setUndoLimit(200);
    poller_.setInterval(8);
    poller_.setTimerType(Qt::PreciseTimer);
    connect(&poller_, &QTimer::timeout, this, &Document::poll);
    runs_.start(withGenerator({{}, std::make_shared<Dataset>()}, Generator::Annuli));
    poller_.start();
}

SharedSnapshot Document::snapshotOf(const RunEntry& entry) const {
    return viewedStep_ ? entry.run->snapshotAt(*viewedStep_) : entry.status.latest;
}

Stage Document::stage(const Theme& theme, bool withMetrics) const {
    Stage stage{.depth = depth_, .probe = probe_, .theme = theme};
    for (const RunEntry* entry : runs_.active()) {
        const SharedSnapshot shown = viewedStep_ ? snapshotOf(*entry) : entry->pictured;
        stage.subjects.push_back({runs_.nameOf(*entry), entry->colour, shown,
                                  viewedStep_ ? shown->dataset : entry->setup.dataset,
                                  withMetrics ? entry->run->metrics() : Metrics{}});
    }
    return stage;
}

void Document::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
    announce();
}

void Document::announce() {
    viewedStep_.reset();
    if (setup().dataset->names.inputs != probedColumns_.inputs)
        probe_.reset();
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

void Document::returnTo(const State& state) {
    attempt([&] {
        // Undoing a change of structure brings back the run that was trained before it.
        if (const RunEntry* const earlier = runs_.find(state.run);
            earlier && sameStructure(earlier->setup, state.setup) && (earlier->active || runs_.active().size() == 1)) {
            const bool wasPlaying = playing();
            runs_.select(state.run);
            if (wasPlaying)
                runs_.setPlaying(true);
        }
        runs_.change(state.setup);
    });
}

void Document::edit(const QString& label, const std::function<Setup()>& next, int gesture) {
    attempt([&] {
        const State before = state();
        const Setup after = next();
        if (after.experiment == before.setup.experiment && after.dataset == before.setup.dataset)
            return;
        runs_.change(after);
        undoStack_.push(new Edit(*this, label, before, gesture));
    });
}

void Document::set(std::string_view key, const SettingValue& value) {
    const Setting& setting = settingFor(key);
    if (setting.get(experiment()) != value)
        edit(text(setting.label), [&] { return withSetting(setup(), setting, value); });
}

void Document::chooseGenerator(Generator generator) {
    attempt([&] {
        const State before = state();
        const Setup next = withGenerator(setup(), generator);
        // A model that is training takes the new data as it comes; one that rests makes way for a fresh start.
        if ((playing() && next.experiment.model.takesImages() == experiment().model.takesImages()) ||
            runs_.active().size() > 1)
            runs_.change(next);
        else
            runs_.start(next);
        undoStack_.push(new Edit(*this, tr("Dataset"), before, 0));
    });
}

void Document::open(const Source& source, Dataset dataset) {
    const State before = state();
    const Model model = startingModel(source, dataset);
    const Setup next{model.experiment, std::make_shared<Dataset>(std::move(dataset))};
    std::optional<History> history;
    if (source.model)
        history.emplace().add(std::make_shared<const Snapshot>(Snapshot{model, {}, next.dataset}));
    runs_.start(next, history);
    undoStack_.push(new Edit(*this, tr("Open"), before, 0));
    probe_.reset();
    announce();
}

void Document::restore(const Workspace& workspace) {
    runs_.restore(workspace);
    undoStack_.clear();
    announce();
    setDepth(workspace.depth);
    setProbe(workspace.probe);
    markSaved();
}

Workspace Document::workspace() const {
    Workspace saved{.depth = depth_, .probe = probe_};
    runs_.saveTo(saved);
    return saved;
}

void Document::manageRuns(const std::function<void(RunSet&)>& change) {
    attempt([&] { change(runs_); });
}

void Document::compareUsualFour() {
    attempt([&] {
        const std::array four = usualFour(setup());
        for (const Setup& each : four)
            runs_.start(each, {}, &each != four.data());
        runs_.setPlaying(true);
    });
}

void Document::setPlaying(bool isPlaying) {
    attempt([&] { runs_.setPlaying(isPlaying); });
}

void Document::stepOnce() {
    attempt([&] { runs_.stepOnce(); });
}

void Document::reset() {
    attempt([&] { runs_.reset(); });
}

void Document::newSeed() {
    set("seed", experiment().seed + 1);
}

void Document::setDepth(double fraction) {
    if (std::exchange(depth_, std::clamp(fraction, 0.0, 1.0)) == depth_)
        return;
    runs_.holdPictures();
    emit depthChanged();
}

void Document::setProbe(std::optional<Probe> probe) {
    probe_ = std::move(probe);
    probedColumns_ = setup().dataset->names;
    emit probeChanged();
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
    viewedStep_ = step && *step < lastStep() ? std::optional(std::max(*step, 0)) : std::nullopt;
    emit progressed();
}

void Document::resumeFromViewedStep() {
    attempt([&] {
        std::vector<History> pasts;
        for (const RunEntry* entry : runs_.active())
            pasts.emplace_back(entry->run->history()).cutAfter(snapshotOf(*entry)->step());
        for (const History& past : pasts)
            runs_.start({past.snapshots.back()->model.experiment, past.snapshots.back()->dataset}, past,
                        &past != pasts.data());
        runs_.setPlaying(true);
    });
}

std::vector<std::pair<int, int>> Document::progress() const {
    std::vector<std::pair<int, int>> steps;
    for (const RunEntry& entry : runs_.all())
        if (entry.status.latest->step() > 0)
            steps.emplace_back(entry.id, entry.status.latest->step());
    return steps;
}

bool Document::modified() const {
    return !undoStack_.isClean() || progress() != savedProgress_;
}

void Document::markSaved() {
    undoStack_.setClean();
    savedProgress_ = progress();
    emit progressed();
}

} // namespace odescope
