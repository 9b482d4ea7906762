#include "ui/document/studio.h"

#include "ui/figures/composer.h"

namespace odescope {

Studio::Studio(int threads) : thread_([this, threads](const std::stop_token& closing) { serve(closing, threads); }) {}

Studio::~Studio() = default;

std::stop_source Studio::submit(Job job, std::function<void(const QString&)> done) {
    const std::lock_guard lock(mutex_);
    orders_.push_back({std::move(job), std::move(done), {}});
    wake_.notify_one();
    return orders_.back().stop;
}

void Studio::serve(const std::stop_token& closing, int threads) {
    Composer composer(threads);
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, closing, [&] { return !orders_.empty(); }) && !closing.stop_requested()) {
        Order order = std::move(orders_.front());
        orders_.pop_front();
        lock.unlock();

        const std::stop_callback onClosing(closing, [&] { order.stop.request_stop(); });
        Delivery delivery;
        QString error;
        try {
            if (!order.stop.stop_requested())
                delivery = order.job(composer, order.stop.get_token());
        } catch (const AnalysisCancelled&) {
            delivery = nullptr;
        } catch (const std::exception& failure) {
            error = QString::fromUtf8(failure.what());
        }
        QMetaObject::invokeMethod(
            this,
            [delivery = std::move(delivery), done = std::move(order.done), error] {
                if (delivery)
                    delivery();
                done(error);
            },
            Qt::QueuedConnection);
        lock.lock();
    }
}

} // namespace odescope
