#include "ui/files/recovery.h"

#include "core/base/errors.h"
#include "ui/document/document.h"
#include "ui/figures/figure.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace odescope {
namespace {

constexpr int intervalMs = 5000;
const QString lessonEnding = QStringLiteral("-lesson.odescope");

QDir folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + QStringLiteral("/recovery")};
}

QString lockFor(const QString& path) {
    return path + QStringLiteral(".lock");
}

} // namespace

Recovery::Copy::Copy(const QString& ending)
    : path(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ending)), lock(lockFor(path)) {}

Recovery::Recovery(Document& document) : document_(document), own_(QStringLiteral(".odescope")), lesson_(lessonEnding) {
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this] { keep(); });
    connect(&document, &Document::progressed, this, [this] {
        // Less often while training, which changes the work all the time.
        if (!timer_.isActive() || (!document_.playing() && timer_.remainingTime() > intervalMs))
            timer_.start(document_.playing() ? 4 * intervalMs : intervalMs);
    });
    connect(&document, &Document::acted, this, [this] {
        if (!timer_.isActive() || timer_.remainingTime() > intervalMs)
            timer_.start(intervalMs);
    });
    // A work that was opened in the place of another starts its count of revisions anew.
    connect(&document, &Document::switched, this, [this] {
        if (!document_.inLesson())
            own_.version.reset();
    });
}

Recovery::~Recovery() {
    for (Copy* copy : {&own_, &lesson_}) {
        copy->writing.reset();
        if (!leavesCopies_)
            QFile::remove(copy->path);
    }
}

void Recovery::keep() {
    keep(own_, document_.ownWork());
    if (document_.inLesson())
        keep(lesson_, document_.shownWork());
}

void Recovery::keep(Copy& copy, const Work& work) {
    if (copy.writing && !copy.writing->ended()) {
        timer_.start(intervalMs);
        return;
    }
    const Version now = work.version();
    if (!work.differsFromSaved(now)) {
        if (copy.of == &work) {
            QFile::remove(copy.path);
            copy.of = nullptr;
            report({});
        }
        return;
    }
    if (copy.of == &work && copy.version == now)
        return;
    copy.of = &work;
    copy.version = now;
    Workspace whole = work.workspace();
    whole.origin = work.file;
    try {
        copy.writing = std::make_unique<Job>([&copy, whole = std::move(whole)](const Progress& progress) {
            const Path path = copy.path.toStdString();
            requireWritableFolder(path.parent_path(), {});
            // The copy holds the user's rows.
            QFile::setPermissions(text(path.parent_path().string()),
                                  QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            if (!copy.lock.isLocked())
                copy.lock.tryLock();
            writeWorkspace(path, whole, progress);
        });
        connect(copy.writing.get(), &Job::finished, this, [this, &copy] { conclude(copy); });
    } catch (const JobError& error) {
        copy.version.reset();
        report(text(error.message()));
    }
}

void Recovery::conclude(Copy& copy) {
    try {
        if (copy.writing)
            copy.writing->conclude();
        report({});
    } catch (const std::exception& error) {
        copy.version.reset();
        report(text(explain(error)));
    }
}

void Recovery::report(const QString& cause) {
    if (!cause.isEmpty() && !timer_.isActive())
        timer_.start(2 * intervalMs);
    if (std::exchange(trouble_, cause) != cause)
        emit failed(cause);
}

void Recovery::leaveBehind() {
    const auto finishWriting = [this] {
        for (Copy* copy : {&own_, &lesson_})
            conclude(*copy);
    };
    finishWriting();
    keep();
    finishWriting();
    leavesCopies_ = true;
}

void Recovery::adopt(const QString& orphan) {
    own_.writing.reset();
    if (!own_.lock.isLocked())
        own_.lock.tryLock();
    QFile::remove(own_.path);
    QFile::rename(orphan, own_.path);
    own_.of = &document_.ownWork();
}

bool Recovery::isOfLesson(const QString& orphan) {
    return orphan.endsWith(lessonEnding);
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
