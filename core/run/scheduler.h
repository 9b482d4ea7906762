#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace odescope {

/// Shares one budget of cores, availableCores(), among the runs that have work. They take turns on its threads, of
/// which there is never more than one for each core and each such run, and so none while all rest. Any thread may call
/// it.
class Scheduler {
public:
    using Clock = std::chrono::steady_clock;

    /// Work that is done in turns. A client's turns never overlap, but may come on different threads.
    class Client {
    public:
        virtual ~Client() = default;
        /// Does a short piece of work on up to `cores` threads, the calling one included, and must not throw.
        /// Returns when it wants its next turn, or nothing if it rests until it is woken.
        virtual std::optional<Clock::time_point> takeTurn(int cores) = 0;
    };

    /// Waits for the turns that are under way, and gives no more.
    ~Scheduler();

    /// Gives the client a turn as soon as it can, and keeps it alive until it rests.
    /// Throws JobError if there is no thread for it and the system gives none.
    void wake(const std::shared_ptr<Client>& client);
    /// How many threads there are to give turns.
    int threads() const;

private:
    struct Entry {
        std::shared_ptr<Client> client;
        Clock::time_point due;
        bool inTurn = false;
        bool woken = false; ///< during its turn, which may have missed the news
    };
    using Threads = std::list<std::jthread>;

    void serve(Threads::iterator self);

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Entry> entries_;
    bool closing_ = false;
    Threads serving_;
    Threads finished_; ///< a thread cannot join itself
};

} // namespace odescope
