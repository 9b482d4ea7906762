#pragma once

#include "ui/document/workspace.h"

#include <QLockFile>
#include <QTimer>

#include <future>

namespace odescope {

class Document;

/// Keeps a copy of unsaved work on disk while the window is open, and finds those that a crash left behind.
class Recovery : public QObject {
public:
    Recovery(const Document& document, std::function<Workspace()> workspace);
    /// The window has closed in order, so its copy goes.
    ~Recovery() override;

    /// The newest copy whose window is gone; empty if there is none.
    static QString findOrphan();
    /// Makes an orphan that was restored this window's own copy.
    void adopt(const QString& orphan);
    /// Writes the copy on another thread, if the work has changed.
    void keep();

private:
    const Document& document_;
    std::function<Workspace()> workspace_;
    QString path_;
    QLockFile lock_;
    QTimer timer_;
    std::future<void> writing_;
};

} // namespace odescope
