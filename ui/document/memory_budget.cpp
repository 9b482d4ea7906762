#include "ui/document/memory_budget.h"

#include <unordered_set>

namespace odescope {
namespace {

/// Counts what is shared only the first time that it is met.
class Tally {
public:
    size_t bytesOf(const Snapshot& snapshot) {
        if (!isNew(&snapshot))
            return 0;
        const Dataset& data = *snapshot.dataset;
        return snapshot.bytes() + (isNew(&data) ? data.bytes() : 0) +
               (data.images && isNew(data.images.get()) ? data.images->bytes.values().size() : 0);
    }

    /// Of all that thinning leaves.
    size_t coreBytesOf(const RunList& list) {
        size_t total = list.runs.size() * sizeof(RunRecord);
        for (const RunRecord& run : list.runs) {
            History& history = run.state->history;
            if (!isNew(&history))
                continue;
            histories.push_back(&history);
            total += history.metrics.size() * sizeof(MetricsRow) + bytesOf(*history.snapshots.front()) +
                     bytesOf(*history.snapshots.back());
        }
        return total;
    }

    std::vector<History*> histories;

private:
    bool isNew(const void* object) { return met_.insert(object).second; }

    std::unordered_set<const void*> met_;
};

size_t bytesBetweenEnds(Tally tally) {
    size_t total = 0;
    for (const History* history : tally.histories)
        for (const SharedSnapshot& snapshot : history->snapshots)
            total += tally.bytesOf(*snapshot);
    return total;
}

/// Counts the newest steps first, and forgets those that no longer fit.
void trimUndo(const std::vector<Work*>& works, const MemoryBudget& budget) {
    Tally tally;
    for (const Work* work : works)
        tally.coreBytesOf(work->runs);
    size_t total = 0;
    for (Work* work : works) {
        const std::deque<UndoHistory::Step>& past = work->undo.past();
        size_t kept = 0;
        for (; kept < past.size(); ++kept) {
            const size_t more = tally.coreBytesOf(past[past.size() - 1 - kept].runs);
            if (total + more > budget.undo && kept >= budget.surelyUndone)
                break;
            total += more;
        }
        work->undo.forgetOldest(past.size() - kept);
    }
}

} // namespace

void MemoryBudget::enforce(const std::vector<Work*>& works) const {
    trimUndo(works, *this);
    Tally tally;
    for (const Work* work : works) {
        tally.coreBytesOf(work->runs);
        for (const auto* steps : {&work->undo.past(), &work->undo.future()})
            for (const UndoHistory::Step& step : *steps)
                tally.coreBytesOf(step.runs);
    }
    for (size_t most = History::usualBudget; most > 0 && bytesBetweenEnds(tally) > histories;) {
        most /= 2;
        for (History* history : tally.histories)
            history->thinTo(most);
    }
}

} // namespace odescope
