#pragma once

#include <QObject>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace odescope {

class Composer;
class AnalysisCache;

/// Where pictures and claims are worked out, so that no event waits for a solve. Quick orders take turns, which leaves
/// the other cores to training. One that is slow loses its turn, and goes on beside the next.
class FigureQueue : public QObject {
public:
    /// Runs on the window's thread.
    using Delivery = std::function<void()>;
    /// Runs on another thread, so it may capture only values.
    using Work = std::function<Delivery(Composer&, const std::stop_token&)>;

    /// `threads` share each solve.
    explicit FigureQueue(int threads);
    /// Stops all orders, and delivers no more.
    ~FigureQueue() override;

    /// `done` follows the delivery, and also an order that was stopped through the result.
    std::stop_source submit(Work work, std::function<void(const QString& error)> done);

private:
    using Clock = std::chrono::steady_clock;
    struct Order {
        Work work;
        std::function<void(const QString&)> done;
        std::stop_source stop;
    };

    void provideThread();
    void serve(const std::stop_token& closing);
    void carryOut(Order order, std::unique_ptr<Composer>& composer, const std::stop_token& closing);
    void deliver(Order order, Delivery delivery, const QString& error);

    int threadsPerSolve_;
    std::shared_ptr<AnalysisCache> cache_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Order> waiting_;
    std::list<Clock::time_point> starts_; ///< of the orders under way, the latest last
    /// Those not in use. The last has the newest analyses.
    std::vector<std::unique_ptr<Composer>> composers_;
    std::stop_source closing_;
    std::vector<std::jthread> threads_;
};

} // namespace odescope
