#pragma once

#include "core/run/run.h"
#include "ui/document/setup.h"

namespace odescope {

struct Workspace;

struct RunEntry {
    int id = 0;
    int colour = 0;
    Setup setup;
    /// Shown and trained. The selected run always is.
    bool active = true;
    /// Its first weights came from a file or another run, so it is worth keeping even before it has trained.
    bool inherited = false;
    std::unique_ptr<Run> run;
    Run::Status status;      ///< as last polled
    SharedSnapshot pictured; ///< what the views show: the latest, or of images a recent one
    /// The training seconds from which its age counts; those of the next snapshot if there are none.
    std::optional<double> picturedAt;
};

/// The runs of a document: the selected one, those that train beside it, and earlier ones kept for comparison.
class RunSet {
public:
    static constexpr int mostActive = 4;
    static constexpr int mostKept = 8;

    const std::vector<RunEntry>& all() const { return entries_; }
    const RunEntry& selected() const { return *find(selected_); }
    const RunEntry* find(int id) const;
    std::vector<const RunEntry*> active() const;
    /// The strategy, with whatever tells it from a like run.
    QString nameOf(const RunEntry& entry) const;
    bool playing() const;
    bool settled() const;

    /// Gives the selected run this setup, and the other active ones its changes to data, solver and training.
    /// Where a model cannot follow, a new run takes the place of the old one.
    void change(const Setup& next);
    /// A new run, alone or `beside` the active ones. Without a history its weights are new.
    void start(const Setup& setup, std::optional<History> history = {}, bool beside = false);
    /// Gives the active runs their first weights again.
    void reset();
    void select(int id);
    /// Throws InputError if the run cannot train on the selected run's data, or there is no room.
    void setActive(int id, bool active);
    void remove(int id);
    /// Replaces all runs.
    void restore(const Workspace& workspace);
    void saveTo(Workspace& workspace) const;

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
    int add(const Setup& setup, std::optional<History> history);
    void launch(RunEntry& entry, std::optional<History> history) const;
    void retire(int id);

    std::vector<RunEntry> entries_;
    int selected_ = 0;
    int lastId_ = 0;
    double speed_ = Run::unpaced;
};

} // namespace odescope
