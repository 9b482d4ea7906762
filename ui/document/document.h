#pragma once

#include "ui/document/run_set.h"
#include "ui/figures/stage.h"

#include <QTimer>
#include <QUndoStack>

namespace odescope {

struct Source;

/// The open work: the setup with its undo stack, the runs, and where the user is looking.
/// An edit that is refused changes nothing and is reported by failed().
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    const Setup& setup() const { return runs_.selected().setup; }
    const Experiment& experiment() const { return setup().experiment; }
    const RunSet& runs() const { return runs_; }
    QUndoStack& undoStack() { return undoStack_; }
    /// The selected run as the views show it: at its latest step, or the one looked back at.
    SharedSnapshot snapshot() const { return snapshotOf(runs_.selected()); }
    SharedSnapshot snapshotOf(const RunEntry& entry) const;
    Stage stage(const Theme& theme, bool withMetrics) const;

    void set(std::string_view key, const SettingValue& value);
    void chooseGenerator(Generator generator);
    /// Edits with the same `gesture` above 0 are one step of undo.
    void edit(const QString& label, const std::function<Setup()>& next, int gesture = 0);
    /// Starts a run for the source; a model goes on from its weights. Throws InputError.
    void open(const Source& source, Dataset dataset);
    /// Replaces the open work. The panes are not the document's, so they are left to the caller.
    void restore(const Workspace& workspace);
    Workspace workspace() const;
    /// Changes the runs in a way that is not undone.
    void manageRuns(const std::function<void(RunSet&)>& change);
    /// Trains plain, zero, input layer and second order on the present data.
    void compareUsualFour();

    bool playing() const { return runs_.playing(); }
    void setPlaying(bool playing);
    void stepOnce();
    void reset();
    void newSeed();
    void setSpeed(double stepsPerSecond) { runs_.setSpeed(stepsPerSecond); }

    double depth() const { return depth_; }
    void setDepth(double fraction);
    const std::optional<Probe>& probe() const { return probe_; }
    void setProbe(std::optional<Probe> probe);

    std::optional<int> viewedStep() const { return viewedStep_; }
    int lastStep() const;
    /// Shows every view as it was at that step; none returns to the present.
    void lookBack(std::optional<int> step);
    /// New runs that go on from the viewed step.
    void resumeFromViewedStep();

    /// Whether something was edited or trained since the last call of markSaved().
    bool modified() const;
    void markSaved();

signals:
    /// The setup, or the list of runs.
    void changed();
    /// Weights, scores, or whether it is playing. At most once a frame.
    void progressed();
    void depthChanged();
    void probeChanged();
    void failed(const QString& message);

private:
    class Edit;
    struct State {
        Setup setup;
        int run;
    };

    State state() const { return {setup(), runs_.selected().id}; }
    void returnTo(const State& state);
    void attempt(const std::function<void()>& action);
    void announce();
    void poll();
    std::vector<std::pair<int, int>> progress() const;

    RunSet runs_;
    QUndoStack undoStack_;
    QTimer poller_;
    double depth_ = 1;
    std::optional<Probe> probe_;
    std::optional<int> viewedStep_;
    std::vector<std::pair<int, int>> savedProgress_;
    ColumnNames probedColumns_;
};

} // namespace odescope
