#pragma once

#include "ui/document/work.h"
#include "ui/jobs/job.h"

#include <QLockFile>
#include <QTimer>

namespace odescope {

class Document;

/// Keeps copies of unsaved work on disk while the window is open, and finds those that a crash left behind.
/// There is one for the user's own work, and one for the step of a lesson that was edited last.
class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Document& document);
    /// The window has closed in order, so its copies go.
    ~Recovery() override;

    /// The newest copy whose window is gone; empty if there is none.
    static QString findOrphan();
    static bool isOfLesson(const QString& orphan);
    /// Makes an orphan that was restored this window's own copy.
    void adopt(const QString& orphan);
    /// Writes the copies in the background, if the work has changed.
    void keep();
    /// For a program that is told to end: writes the copies now, and leaves them for the next start.
    void leaveBehind();

signals:
    /// Once for each cause. Empty when a copy could be written again.
    void failed(const QString& cause);

private:
    struct Copy {
        explicit Copy(const QString& ending);

        QString path;
        QLockFile lock;
        std::unique_ptr<Job> writing;
        const Work* of = nullptr;
        std::optional<Version> version; ///< that the file holds, or is about to
    };

    void keep(Copy& copy, const Work& work);
    void conclude(Copy& copy);
    void report(const QString& cause);

    Document& document_;
    Copy own_;
    Copy lesson_;
    QTimer timer_;
    QString trouble_;
    bool leavesCopies_ = false;
};

} // namespace odescope
