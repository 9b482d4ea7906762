#pragma once

#include "core/base/errors.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>

namespace odescope {

/// A value that is made by the first thread to ask for it, while the others wait. Unlike with std::call_once, they can
/// stop waiting.
template <class T>
class Once {
public:
    /// If `make` throws, the next to ask tries again. Throws Cancelled if a stop is requested while it waits. The
    /// reference lasts as long as this object.
    template <class Make>
    const T& get(const std::stop_token& stop, const Make& make) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait(lock, stop, [&] { return !making_; }))
            throw Cancelled();
        if (value_)
            return *value_;
        making_ = true;
        lock.unlock();
        try {
            value_.emplace(make());
        } catch (...) {
            release();
            throw;
        }
        release();
        return *value_;
    }

private:
    void release() {
        const std::lock_guard lock(mutex_);
        making_ = false;
        changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    bool making_ = false;
    std::optional<T> value_;
};

} // namespace odescope
