#pragma once

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace odescope {

class Composer;

/// The thread on which the window's pictures and claims are worked out, so that no event waits for a solve.
class Studio : public QObject {
public:
    /// Runs on the window's thread.
    using Delivery = std::function<void()>;
    /// Runs on the studio's thread, so it may capture only values.
    using Job = std::function<Delivery(Composer&, const std::stop_token&)>;

    /// `threads` share each solve; 0 means one for each core.
    explicit Studio(int threads);
    ~Studio() override;

    /// Jobs run in turn. `done` follows the delivery, and also a job that was stopped through the result.
    std::stop_source submit(Job job, std::function<void(const QString& error)> done);

private:
    struct Order {
        Job job;
        std::function<void(const QString&)> done;
        std::stop_source stop;
    };

    void serve(const std::stop_token& closing, int threads);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<Order> orders_;
    std::jthread thread_;
};

} // namespace odescope
