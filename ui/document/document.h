#pragma once

#include "ui/document/memory_budget.h"
#include "ui/document/run_set.h"
#include "ui/document/scene.h"
#include "ui/figures/stage.h"

#include <QTimer>

namespace odescope {

/// What the window shows and edits: the user's own work or, while a lesson is open, that of its present step.
/// Every action on the runs is one step of undo. One that is refused changes nothing and is reported by failed().
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    const Setup& setup() const { return runs_.selected().setup; }
    const Experiment& experiment() const { return setup().experiment; }
    const RunSet& runs() const { return runs_; }
    /// The selected run as the views show it: at its latest step, or the one looked back at.
    SharedSnapshot snapshot() const { return snapshotOf(runs_.selected()); }
    SharedSnapshot snapshotOf(const RunEntry& entry) const;
    Stage stage(const Theme& theme, bool withMetrics) const;

    // Actions.
    void set(std::string_view key, const SettingValue& value);
    void chooseGenerator(Generator generator);
    /// Edits with the same `gesture` above 0 are one step of undo.
    void edit(const QString& label, const std::function<Setup()>& next, int gesture = 0);
    /// New runs on an empty sheet. The old ones stay in the list with their data.
    void clearData();
    /// Starts a run in the user's own work. It is `inherited` if its weights are not new.
    void open(History start, bool inherited);
    /// Trains plain, zero, input layer and second order on the present data.
    void compareUsualFour();
    void selectRun(int id);
    void setRunActive(int id, bool active);
    void removeRun(int id);
    /// The training that follows is part of the action. Pausing is none.
    void setPlaying(bool playing);
    void stepOnce();
    void reset();
    void newSeed();
    /// New runs that go on from the viewed step.
    void resumeFromViewedStep();

    const UndoHistory& undoHistory() const { return shown_->undo; }
    /// Training goes on only if it does now, and did in the state that comes back.
    void undo();
    void redo();

    bool playing() const { return runs_.playing(); }
    void setSpeed(double stepsPerSecond) { runs_.setSpeed(stepsPerSecond); }
    double depth() const { return shown_->depth; }
    void setDepth(double fraction);
    const std::optional<Probe>& probe() const { return shown_->probe; }
    void setProbe(std::optional<Probe> probe);

    std::optional<int> viewedStep() const { return viewedStep_; }
    /// The steps between which the active runs have weights.
    int firstStep() const;
    int lastStep() const;
    /// Shows every view as it was at that step; none returns to the present.
    void lookBack(std::optional<int> step);

    /// Shows the step that has this key as it was left, or else sets it up. The user's own work is put away, paused.
    void enterLessonStep(const std::string& key, const QString& name, const Scene& scene);
    void leaveLesson();
    bool inLesson() const { return shown_->ofLesson(); }

    /// These are up to date until the next event.
    Work& shownWork();
    Work& ownWork();
    /// Every step that was entered, the shown one too.
    std::vector<Work*> lessonWorks();
    /// Replaces the user's own work. It is `saved` unless it holds more than its file.
    void restore(const Workspace& workspace, const Arrangement& panes, std::optional<FileOrigin> file, bool saved);
    const std::optional<FileOrigin>& file() const { return shown_->file; }
    /// Whether the shown work was edited or trained since it was saved.
    bool modified() const;
    void markSaved(Work& work, const Version& version, FileOrigin file);

    /// The panes belong to the window. The document asks for them when it saves a work or puts it away.
    std::function<Arrangement()> askForPanes = [] { return Arrangement(); };
    MemoryBudget budget;

signals:
    /// The setup, or the list of runs.
    void changed();
    /// An action was done, undone or redone, or another work is shown. It comes before changed().
    void acted();
    /// Another work is shown, which had these panes. It comes after changed().
    void switched(const odescope::Arrangement& panes);
    /// Weights, scores, or whether it is playing. At most once a frame.
    void progressed();
    void depthChanged();
    void probeChanged();
    void failed(const QString& message);

private:
    /// `action` returns whether it changed anything.
    void act(const QString& label, const std::function<bool()>& action, int gesture = 0);
    void attempt(const std::function<void()>& action);
    void change(const QString& label, const Setup& next, int gesture = 0);
    void returnTo(const RunList& runs);
    void setUp(const Scene& scene, const RunList& before);
    void announce();
    void announceSwitch();
    void keepWithinBudget();
    void poll();

    RunSet runs_;
    Work own_;
    std::map<std::string, Work> lessonSteps_;
    Work* shown_ = &own_;
    QTimer poller_;
    std::optional<int> viewedStep_;
    ColumnNames probedColumns_;
};

} // namespace odescope
