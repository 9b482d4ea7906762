#include "ui/document/undo_history.h"

#include <utility>

namespace odescope {

void UndoHistory::record(const QString& label, RunList before, int gesture) {
    if (std::exchange(gesture_, gesture) != gesture || gesture == 0)
        past_.push_back({label, std::move(before), revision_});
    future_.clear();
    revision_ = ++lastRevision_;
}

void UndoHistory::forgetOldest(size_t steps) {
    past_.erase(past_.begin(), past_.begin() + static_cast<std::ptrdiff_t>(steps));
}

RunList UndoHistory::move(std::deque<Step>& from, std::deque<Step>& to, RunList present) {
    Step next = std::move(from.back());
    from.pop_back();
    to.push_back({next.label, std::move(present), std::exchange(revision_, next.revision)});
    gesture_ = 0;
    return std::move(next.runs);
}

} // namespace odescope
