#pragma once

#include "core/base/progress.h"

#include <QObject>

#include <atomic>
#include <future>
#include <thread>

namespace odescope {

/// Long work on a thread of its own, with progress and cancel. It starts at once.
class Job : public QObject {
    Q_OBJECT

public:
    using Work = std::function<void(const Progress&)>;

    /// Throws JobError if the system gives no thread.
    explicit Job(Work work);
    /// Cancels the work, and waits for it to notice.
    ~Job() override;

    void cancel() { stop_.request_stop(); }
    double fraction() const { return fraction_; }
    /// Whether the work has ended, after waiting up to so long for it.
    bool ended(std::chrono::milliseconds patience = {}) const;
    /// Waits for the end, and throws what the work threw.
    void conclude() const { result_.get(); }

signals:
    /// On the thread that made the job.
    void finished();

private:
    std::stop_source stop_;
    std::atomic<double> fraction_ = 0;
    std::shared_future<void> result_;
    std::jthread thread_;
};

} // namespace odescope
