#include "ui/jobs/job_dialog.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>

namespace odescope {
namespace {

using namespace std::chrono_literals;

/// Less than a frame.
constexpr auto unnoticed = 10ms;
/// A dialog for anything shorter would only flash.
constexpr auto worthADialog = 300ms;

} // namespace

JobDialog::JobDialog(Job& job, const QString& label) : QDialog(QApplication::activeWindow()), job_(job) {
    setWindowTitle(tr("Odescope"));
    setMinimumWidth(380);
    auto* const words = new QLabel;
    words->setTextFormat(Qt::PlainText);
    words->setText(label);
    auto* const bar = new QProgressBar;
    bar->setAccessibleName(label);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    auto* const layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{words, bar, buttons})
        layout->addWidget(widget);

    const auto refresh = [bar, &job] {
        bar->setMaximum(job.fraction() > 0 ? 100 : 0);
        bar->setValue(static_cast<int>(100 * job.fraction()));
    };
    refresh();
    auto* const timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, refresh);
    timer->start(50);
    connect(buttons, &QDialogButtonBox::rejected, this, &JobDialog::reject);
    connect(&job, &Job::finished, this, &QDialog::accept);
}

void JobDialog::reject() {
    job_.cancel();
}

void runJob(const QString& label, Job::Work work) {
    Job job(std::move(work));
    if (!job.ended(unnoticed)) {
        QEventLoop loop;
        QObject::connect(&job, &Job::finished, &loop, &QEventLoop::quit);
        QTimer::singleShot(worthADialog, &loop, &QEventLoop::quit);
        loop.exec(QEventLoop::ExcludeUserInputEvents);
    }
    if (!job.ended())
        JobDialog(job, label).exec();
    // The dialog also ends when the program is told to.
    job.cancel();
    job.conclude();
}

} // namespace odescope
