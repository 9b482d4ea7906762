#pragma once

#include "core/base/function_ref.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace odescope {

/// Runs numbered tasks on a fixed set of threads. The caller works too, and never waits for a thread to wake up.
class ThreadPool {
public:
    /// `index` counts the tasks from 0. `worker` is below threads(), and 0 for the caller. Tasks that run at the same
    /// time have different workers, so it can index scratch memory.
    using Task = FunctionRef<void(int index, int worker)>;

    /// `threads` includes the caller; 0 means one for each core. If the system refuses some, the pool has fewer.
    explicit ThreadPool(int threads = 0);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    int threads() const { return static_cast<int>(helpers_.size()) + 1; }

    /// As in the constructor. Not while tasks run.
    void resize(int threads);

    /// Calls `task` once for each index, on any of the threads, and returns when all have run. On x86, denormals are
    /// flushed to zero meanwhile. If tasks throw, the others still run, and the first exception is rethrown here. One
    /// caller at a time, and not from within a task of the same pool.
    void run(int tasks, Task task);

private:
    void dismissHelpers();
    void serve(int worker);
    void drain(int worker);

    int wanted_ = 1;
    Task task_;
    int tasks_ = 0;
    std::exception_ptr failure_;
    std::mutex failureMutex_;
    std::atomic<bool> closing_ = false;
    alignas(64) std::atomic<int> unclaimed_ = 0;
    alignas(64) std::atomic<int> unfinished_ = 0;
    alignas(64) std::atomic<int> round_ = 0;
    std::vector<std::jthread> helpers_;
};

/// The cores that this process may use: those set by useCores(), or else all that the machine has.
int availableCores();
/// Sets that number for the whole process; 0 means all that the machine has. Pools that exist keep their size.
void useCores(int cores);

} // namespace odescope
