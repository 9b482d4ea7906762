#pragma once

#include "ui/document/run_list.h"

#include <deque>

namespace odescope {

/// The states before and after the present one. A state is stored as it is left, so the training that goes on between
/// two actions is never lost to undo or redo.
class UndoHistory {
public:
    struct Step {
        QString label; ///< of the action between this state and its neighbour towards the present
        RunList runs;
        int revision = 0;
    };

    /// The oldest first.
    const std::deque<Step>& past() const { return past_; }
    /// The nearest last.
    const std::deque<Step>& future() const { return future_; }
    /// Names the present state: every action gives a new one, and undo and redo bring back the old.
    int revision() const { return revision_; }

    /// An action has led away from `before`. Those with the same `gesture` above 0 are one step.
    void record(const QString& label, RunList before, int gesture);
    /// Each takes the present state, and returns the one to show. There must be one.
    RunList undo(RunList present) { return move(past_, future_, std::move(present)); }
    RunList redo(RunList present) { return move(future_, past_, std::move(present)); }
    void forgetOldest(size_t steps);

private:
    RunList move(std::deque<Step>& from, std::deque<Step>& to, RunList present);

    std::deque<Step> past_;
    std::deque<Step> future_;
    int revision_ = 0;
    int lastRevision_ = 0;
    int gesture_ = 0;
};

} // namespace odescope
