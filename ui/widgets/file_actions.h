#pragma once

#include "ui/document/workspace.h"

#include <QObject>

class QMenu;
class QWidget;

namespace odescope {

class PaneArea;
class Session;

/// Opening and saving. A file that cannot be used is reported by failed(), and the open work stays as it was.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Session& session, PaneArea& panes, QWidget* window);

    /// A preset, experiment, table, model, workspace or lesson.
    void open(const QString& name);
    void chooseAndOpen(const QString& title, const QString& filter);
    void chooseAndOpenFolder();
    void fillRecentMenu(QMenu& menu);

    /// Each writes the file, or asks for one if the path is empty. False if nothing was written.
    bool saveWorkspace(QString path);
    bool saveModel(QString path = {});
    bool exportData(QString path = {});
    bool exportExperiment(QString path = {});
    /// Runs `write` on a file that the user chooses; each filter names its extension as in "Tables (*.csv)".
    bool save(QString path, const QString& title, const QString& suggestion, const QStringList& filters,
              const std::function<void(const Path&)>& write);

    /// Offers to save unsaved work; false if the user would rather keep it open.
    bool mayDiscard();
    Workspace workspace() const;
    /// Opens the copy that a crash left behind, as unsaved work.
    bool recover(const QString& path);
    const QString& workspacePath() const { return workspacePath_; }

signals:
    void failed(const QString& message);
    /// What was changed or left out on the way in.
    void noted(const QString& message);
    /// Another file is being opened or saved, so what was said of the last one is over.
    void began();

    void lessonChosen(const QString& path);

private:
    bool attempt(const std::function<void()>& action);
    void openSourceNamed(const std::string& name);
    void restore(const Workspace& workspace);
    void remember(const QString& path);

    Session& session_;
    PaneArea& panes_;
    QWidget* window_;
    QString workspacePath_;
};

} // namespace odescope
