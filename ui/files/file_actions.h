#pragma once

#include "core/io/common/files.h"

#include <QObject>

class QMenu;
class QWidget;

namespace odescope {

class Document;
struct Work;

/// Opening and saving, each as a job that can be cancelled. A file that cannot be used is reported by failed(), and the
/// open work stays as it was.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Document& document, QWidget* window);

    /// A preset, experiment, table, model, workspace or lesson.
    void open(const QString& name);
    void chooseAndOpen(const QString& title, const QString& filter);
    void chooseAndOpenFolder();
    void fillRecentMenu(QMenu& menu);
    /// Opens the copy that a crash left behind, as unsaved changes to the file that it came from.
    bool recover(const QString& path);

    /// Each writes the file, or asks for one if the path is empty. False if nothing was written.
    bool saveWorkspace(QString path);
    bool saveModel(QString path = {});
    bool exportData(QString path = {});
    /// Of the present density. It asks for what is left out.
    bool exportSamples(QString path = {}, int samples = 0);
    bool exportExperiment(QString path = {});

    /// Asks for a file to write; each filter names its extension as in "Tables (*.csv)". Empty if there is none.
    QString chooseFile(const QString& title, const QString& suggestion, const QStringList& filters);
    /// Runs `writer` as a job, unless the path is empty. False if nothing was written.
    bool write(const QString& path, const std::function<void(const Path&, const Progress&)>& writer);
    /// Reports what the action throws. False if it threw.
    bool attempt(const std::function<void()>& action);

    /// Offers to save all unsaved work, that in lessons too; false if the user would rather keep it open.
    bool mayClose();
    /// The file of the shown work; empty if it has none.
    QString workspacePath() const;

signals:
    void failed(const QString& message);
    /// What was changed or left out on the way in.
    void noted(const QString& message);
    /// Another file is being opened or saved, so what was said of the last one is over.
    void began();

    void lessonChosen(const QString& path);

private:
    /// False if the user kept the open work. Throws if the file cannot be used.
    bool openWorkspace(const QString& name, bool recovered);
    void openSourceNamed(const QString& name);
    enum class Leave { No, Yes, AllSteps };
    /// Offers to save the work, if it has changed.
    Leave mayLeave(Work& work);
    bool save(Work& work, QString path);
    /// Where to save work whose file another program has changed: there all the same, elsewhere, or nowhere.
    QString resolveConflict(const Work& work);
    QString chooseFileFor(const Work& work);
    void remember(const QString& path);

    Document& document_;
    QWidget* window_;
};

} // namespace odescope
