#include "ui/jobs/job.h"

#include "core/base/errors.h"

namespace odescope {

Job::Job(Work work) {
    std::packaged_task<void()> task([this, work = std::move(work)] {
        work(Progress(stop_.get_token(),
                      [this](double fraction) { fraction_.store(fraction, std::memory_order_relaxed); }));
    });
    result_ = task.get_future();
    try {
        thread_ = std::jthread([this, task = std::move(task)]() mutable {
            task();
            QMetaObject::invokeMethod(this, &Job::finished, Qt::QueuedConnection);
        });
    } catch (const std::system_error& error) {
        throw JobError("The system gives no thread to work on: {}.", error.what());
    }
}

Job::~Job() {
    cancel();
}

bool Job::ended(std::chrono::milliseconds patience) const {
    return result_.wait_for(patience) == std::future_status::ready;
}

} // namespace odescope
