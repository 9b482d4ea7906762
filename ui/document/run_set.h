#pragma once

#include "core/io/stores/workspace_file.h"
#include "core/run/scheduler.h"
#include "ui/document/run_list.h"

#include <QDeadlineTimer>

namespace odescope {

/// A run of the open work. While it has a `run`, that is ahead of the record's state.
struct RunEntry : RunRecord {
    std::unique_ptr<Run> run; ///< none while it is inactive and at rest
    Run::Status status;       ///< as last polled
    SharedSnapshot pictured;  ///< what the views show: the latest, or of images a recent one
    /// The training seconds from which its age counts; those of the next snapshot if there are none.
    std::optional<double> picturedAt;

    QDeadlineTimer grace{QDeadlineTimer::Forever}; ///< in which an inactive run may finish its last test

    History history() const { return run ? run->state().history : state->history; }
    Metrics metrics() const { return run ? run->metrics() : state->history.metrics; }
    SharedSnapshot snapshotAt(int step) const { return run ? run->snapshotAt(step) : state->history.at(step); }
};

/// The runs of the open work: the selected one, those that train beside it, and earlier ones kept for comparison.
/// The calls that return a bool return whether they changed anything.
class RunSet {
public:
    static constexpr int mostActive = Workspace::mostActive;

    const std::vector<RunEntry>& all() const { return entries_; }
    const RunEntry& selected() const { return *find(selected_); }
    const RunEntry* find(int id) const;
    std::vector<const RunEntry*> active() const;
    bool playing() const;
    bool settled() const;
    const Scheduler& scheduler() const { return scheduler_; }

    RunList capture();
    /// Replaces all runs. With `resume`, those that were playing play on.
    void restore(const RunList& list, bool resume);
    void restore(const Workspace& workspace);

    /// Gives the selected run this setup, and the other active ones its changes to data, solver and training.
    /// Where a model cannot follow, or all shall start `afresh`, a new run takes the place of the old one.
    void change(const Setup& next, bool afresh = false);
    /// A run with new weights, alone or `beside` the active ones.
    void start(const Setup& setup, bool beside = false);
    /// The same for one that goes on from the end of a history.
    void start(History history, bool inherited, bool beside = false);
    /// Gives the active runs their first weights again.
    bool reset();
    bool select(int id);
    /// Throws InputError if the run cannot train on the selected run's data, or there is no room.
    bool setActive(int id, bool active);
    bool remove(int id);

    void setPlaying(bool playing);
    void stepOnce();
    void setSpeed(double stepsPerSecond);
    /// Puts off the next pictures of images, whose solve would stall an animation.
    void holdPictures();
    /// Reads the runs' status; true if any has changed.
    bool poll();

private:
    RunEntry& entry(int id) { return const_cast<RunEntry&>(*find(id)); }
    /// Colours tell the active runs apart.
    int freeColour() const;
    /// The wish if no run of the strategy has it, and otherwise one above theirs.
    int freeNumber(const Setup& setup, int wish = 0) const;
    int add(History history, bool inherited);
    /// Makes the entry's run from its state, if it needs one.
    void launch(RunEntry& entry);
    void activate(RunEntry& entry);
    /// For a run that makes way for one on the data `next`.
    void retire(int id, const Dataset& next);
    /// Runs that have not trained yet take the split that `train` would give their drawing.
    void splitDrawingsAnew();
    void rename();

    Scheduler scheduler_;
    std::vector<RunEntry> entries_;
    int selected_ = 0;
    int lastId_ = 0;
    double speed_ = Run::unpaced;
};

} // namespace odescope
