#include "ui/jobs/figure_queue.h"

#include "core/analysis/analysis_cache.h"
#include "ui/figures/composer.h"

namespace odescope {
namespace {

/// How long an order may hold up the next.
constexpr std::chrono::milliseconds turnLength(40);

} // namespace

FigureQueue::FigureQueue(int threads) : threadsPerSolve_(threads), cache_(std::make_shared<AnalysisCache>()) {}

FigureQueue::~FigureQueue() {
    const std::lock_guard lock(mutex_);
    closing_.request_stop();
    changed_.notify_all();
}

std::stop_source FigureQueue::submit(Work work, std::function<void(const QString&)> done) {
    const std::lock_guard lock(mutex_);
    std::stop_source stop;
    waiting_.push_back({std::move(work), std::move(done), stop});
    provideThread();
    changed_.notify_all();
    return stop;
}

/// While orders wait, one thread must be free to take the next.
void FigureQueue::provideThread() {
    try {
        if (!waiting_.empty() && threads_.size() == starts_.size())
            threads_.emplace_back([this] { serve(closing_.get_token()); });
    } catch (const std::system_error& error) {
        for (; threads_.empty() && !waiting_.empty(); waiting_.pop_front())
            deliver(waiting_.front(), {}, tr("The system gives no thread to draw on: %1.").arg(text(error.what())));
    }
}

void FigureQueue::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (!closing.stop_requested()) {
        if (waiting_.empty()) {
            changed_.wait(lock);
            continue;
        }
        if (const auto turnEnd = starts_.empty() ? Clock::time_point() : starts_.back() + turnLength;
            Clock::now() < turnEnd) {
            changed_.wait_until(lock, turnEnd);
            continue;
        }
        Order order = std::move(waiting_.front());
        waiting_.pop_front();
        const auto start = starts_.insert(starts_.end(), Clock::now());
        provideThread();
        std::unique_ptr<Composer> composer;
        if (!composers_.empty()) {
            composer = std::move(composers_.back());
            composers_.pop_back();
        }
        lock.unlock();
        carryOut(std::move(order), composer, closing);
        lock.lock();
        starts_.erase(start);
        if (composer)
            composers_.push_back(std::move(composer));
    }
}

void FigureQueue::carryOut(Order order, std::unique_ptr<Composer>& composer, const std::stop_token& closing) {
    std::stop_source stop = order.stop;
    const std::stop_callback onClosing(closing, [&] { stop.request_stop(); });
    Delivery delivery;
    QString error;
    try {
        if (!composer)
            composer = std::make_unique<Composer>(threadsPerSolve_, cache_);
        if (!stop.stop_requested())
            delivery = order.work(*composer, stop.get_token());
    } catch (const Cancelled&) {
        delivery = nullptr;
    } catch (const std::exception& failure) {
        error = text(explain(failure));
    }
    deliver(std::move(order), std::move(delivery), error);
}

void FigureQueue::deliver(Order order, Delivery delivery, const QString& error) {
    QMetaObject::invokeMethod(
        this,
        [delivery = std::move(delivery), done = std::move(order.done), error] {
            if (delivery)
                delivery();
            done(error);
        },
        Qt::QueuedConnection);
}

} // namespace odescope
