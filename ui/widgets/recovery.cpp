#include "ui/widgets/recovery.h"

#include "ui/document/document.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace odescope {
namespace {

constexpr int intervalMs = 5000;

QDir folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + QStringLiteral("/recovery")};
}

QString lockFor(const QString& path) {
    return path + QStringLiteral(".lock");
}

} // namespace

Recovery::Recovery(const Document& document, std::function<Workspace()> workspace)
    : document_(document), workspace_(std::move(workspace)),
      path_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + QStringLiteral(".odescope"))),
      lock_(lockFor(path_)) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &Recovery::keep);
    connect(&document, &Document::progressed, this, [this] {
        // Less often while training, which changes the work all the time.
        if (!timer_.isActive() || (!document_.playing() && timer_.remainingTime() > intervalMs))
            timer_.start(document_.playing() ? 4 * intervalMs : intervalMs);
    });
}

Recovery::~Recovery() {
    if (writing_.valid())
        writing_.wait();
    QFile::remove(path_);
}

void Recovery::keep() {
    if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        timer_.start(intervalMs);
        return;
    }
    if (!document_.modified()) {
        QFile::remove(path_);
        return;
    }
    if (!lock_.isLocked()) {
        folder().mkpath(QStringLiteral("."));
        // The copy holds the user's rows.
        QFile::setPermissions(folder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        lock_.tryLock();
    }
    writing_ = std::async(std::launch::async, writeWorkspace, Path(path_.toStdString()), workspace_());
}

void Recovery::adopt(const QString& orphan) {
    if (writing_.valid())
        writing_.wait();
    lock_.tryLock();
    QFile::remove(path_);
    QFile::rename(orphan, path_);
}

QString Recovery::findOrphan() {
    for (const QFileInfo& file : folder().entryInfoList({QStringLiteral("*.odescope")}, QDir::Files, QDir::Time)) {
        QLockFile lock(lockFor(file.filePath()));
        lock.setStaleLockTime(0);
        if (lock.tryLock())
            return file.filePath();
    }
    return {};
}

} // namespace odescope
