#pragma once

#include "ui/jobs/job.h"

#include <QDialog>

namespace odescope {

/// Shows a job's progress, and closes when the job has ended.
class JobDialog : public QDialog {
    Q_OBJECT

public:
    JobDialog(Job& job, const QString& label);
    /// Only cancels the job.
    void reject() override;

private:
    Job& job_;
};

/// Returns when the work is done, and throws what it threw, or Cancelled. Meanwhile the window goes on painting and
/// training but takes no input, so the work may use the caller's variables. If it takes long, it gets a JobDialog.
void runJob(const QString& label, Job::Work work);

} // namespace odescope
