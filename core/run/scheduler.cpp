#include "core/run/scheduler.h"

#include "core/base/errors.h"
#include "core/base/grid.h"
#include "core/base/thread_pool.h"

#include <algorithm>

namespace odescope {

Scheduler::~Scheduler() {
    std::unique_lock lock(mutex_);
    closing_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return serving_.empty(); });
}

int Scheduler::threads() const {
    const std::lock_guard lock(mutex_);
    return count(serving_);
}

void Scheduler::wake(const std::shared_ptr<Client>& client) {
    const std::lock_guard lock(mutex_);
    finished_.clear();
    auto entry = std::ranges::find(entries_, client, &Entry::client);
    if (entry == entries_.end())
        entry = entries_.insert(entry, {client, Clock::now()});
    entry->due = std::min(entry->due, Clock::now());
    entry->woken = true;
    changed_.notify_all();
    if (count(serving_) >= std::min(availableCores(), count(entries_)))
        return;
    const auto place = serving_.emplace(serving_.end());
    try {
        *place = std::jthread([this, place] { serve(place); });
    } catch (const std::exception& error) {
        serving_.erase(place);
        if (!serving_.empty())
            return;
        entries_.erase(entry);
        throw JobError("The system gives no thread to train on: {}.", error.what());
    }
}

void Scheduler::serve(Threads::iterator self) {
    std::unique_lock lock(mutex_);
    while (!closing_ && serving_.size() <= entries_.size()) {
        // With no more threads than clients, one of them is always free.
        const auto next =
            std::ranges::min_element(entries_, {}, [](const Entry& each) { return std::pair(each.inTurn, each.due); });
        if (const Clock::time_point due = next->due; due > Clock::now()) {
            changed_.wait_until(lock, due);
            continue;
        }
        next->inTurn = true;
        next->woken = false;
        const int share = std::max(1, availableCores() / count(entries_));
        lock.unlock();
        const std::optional<Clock::time_point> wanted = next->client->takeTurn(share);
        lock.lock();
        next->inTurn = false;
        next->due = next->woken || !wanted ? Clock::now() : std::max(*wanted, Clock::now());
        if (wanted || next->woken)
            continue;
        // This may be the client's last owner, and nobody should wait while its memory is freed.
        std::shared_ptr<Client> resting = std::move(next->client);
        entries_.erase(next);
        lock.unlock();
        resting.reset();
        lock.lock();
    }
    finished_.splice(finished_.end(), serving_, self);
    changed_.notify_all();
}

} // namespace odescope
