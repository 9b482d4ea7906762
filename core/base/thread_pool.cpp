#include "core/base/thread_pool.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <chrono>
#include <utility>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace odescope {
namespace {

std::atomic<int> chosenCores = 0;

/// Saturated activations breed denormals, which are very slow on x86.
class DenormalsFlushed {
#ifdef __SSE2__
public:
    DenormalsFlushed() {
        _mm_setcsr(saved_ | flushAndTreatAsZero);
    }
    ~DenormalsFlushed() {
        _mm_setcsr(saved_);
    }

private:
    static constexpr unsigned flushAndTreatAsZero = 0x8040;
    unsigned saved_ = _mm_getcsr();
#endif
};

/// Spins first: the gaps between training steps are much shorter than a sleep and a wake-up.
void awaitChange(const std::atomic<int>& value, int old) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (value.load() == old && std::chrono::steady_clock::now() < patience)
        hwy::Pause();
    value.wait(old);
}

} // namespace

int availableCores() {
    return chosenCores > 0 ? chosenCores.load() : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void useCores(int cores) {
    chosenCores = cores;
}

ThreadPool::ThreadPool(int threads) {
    resize(threads);
}

ThreadPool::~ThreadPool() {
    dismissHelpers();
}

void ThreadPool::resize(int threads) {
    const int wanted = threads > 0 ? threads : availableCores();
    if (wanted == wanted_)
        return;
    dismissHelpers();
    wanted_ = wanted;
    try {
        for (int worker = 1; worker < wanted; ++worker)
            helpers_.emplace_back([this, worker] { serve(worker); });
    } catch (const std::exception&) {
        // The system gives no more threads. Those that there are do the same work, with the same results.
    }
}

void ThreadPool::dismissHelpers() {
    closing_ = true;
    ++round_;
    round_.notify_all();
    helpers_.clear();
    closing_ = false;
}

void ThreadPool::run(int tasks, Task task) {
    task_ = task;
    tasks_ = tasks;
    unfinished_ = tasks;
    unclaimed_ = tasks;
    if (tasks > 1) {
        ++round_;
        round_.notify_all();
    }
    drain(0);
    for (int left = unfinished_; left > 0; left = unfinished_)
        awaitChange(unfinished_, left);
    if (failure_)
        std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int worker) {
    for (int seen = round_; !closing_; seen = round_) {
        drain(worker);
        awaitChange(round_, seen);
    }
}

void ThreadPool::drain(int worker) {
    [[maybe_unused]] const DenormalsFlushed flushed;
    for (int left = unclaimed_; left > 0;) {
        if (!unclaimed_.compare_exchange_weak(left, left - 1))
            continue;
        try {
            task_(tasks_ - left, worker);
        } catch (...) {
            const std::lock_guard lock(failureMutex_);
            if (!failure_)
                failure_ = std::current_exception();
        }
        if (--unfinished_ == 0)
            unfinished_.notify_one();
        left = unclaimed_;
    }
}

} // namespace odescope
