#include "ui/files/file_actions.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/export/model_export.h"
#include "core/io/common/json.h"
#include "core/io/tables/table_columns.h"
#include "ui/document/arrangement_text.h"
#include "ui/document/document.h"
#include "ui/document/opening.h"
#include "ui/figures/figure.h"
#include "ui/files/import_dialog.h"
#include "ui/jobs/job_dialog.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QTextDocument>

namespace odescope {
namespace {

constexpr int mostRecent = 8;
const QString recentKey = QStringLiteral("recentFiles");
const QString folderKey = QStringLiteral("folder");

/// A job whose result is not used if it was cancelled, however late.
void load(const QString& name, const Job::Work& work) {
    runJob(FileActions::tr("Opening %1…").arg(QFileInfo(name).fileName()), [&](const Progress& progress) {
        work(progress);
        progress.check();
    });
}

/// A JSON file with steps, as against an experiment.
bool isLessonFile(const Path& path) {
    if (extensionOf(path) != ".json")
        return false;
    const Json json = reading(path.string(), [&] { return parseJson(readText(path, limits::jsonBytes)); });
    return json.is_object() && json.value("steps", Json()).is_array();
}

FileOrigin originOf(const QString& name) {
    const Path path = QFileInfo(name).absoluteFilePath().toStdString();
    return {path, stampOf(path)};
}

QString asText(const QString& words) {
    return Qt::convertFromPlainText(words, Qt::WhiteSpaceNormal);
}

} // namespace

FileActions::FileActions(Document& document, QWidget* window) : QObject(window), document_(document), window_(window) {}

bool FileActions::attempt(const std::function<void()>& action) {
    try {
        emit began();
        action();
        return true;
    } catch (const Cancelled&) {
        return false;
    } catch (const std::exception& error) {
        emit failed(text(explain(error)));
        return false;
    }
}

QString FileActions::workspacePath() const {
    return document_.file() ? text(document_.file()->path.string()) : QString();
}

void FileActions::remember(const QString& path) {
    const QFileInfo file(path);
    // The name of a preset may also be that of a folder here.
    if (!file.isFile() && !(file.isDir() && file.isAbsolute()))
        return;
    QSettings settings;
    QStringList recent = settings.value(recentKey).toStringList();
    recent.removeAll(file.absoluteFilePath());
    recent.prepend(file.absoluteFilePath());
    settings.setValue(recentKey, recent.mid(0, mostRecent));
    settings.setValue(folderKey, file.absolutePath());
}

void FileActions::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const QString& path : QSettings().value(recentKey).toStringList())
        menu.addAction(QDir::toNativeSeparators(path).replace(u'&', QStringLiteral("&&")), this,
                       [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction(tr("No recent files"))->setEnabled(false);
}

void FileActions::chooseAndOpen(const QString& title, const QString& filter) {
    const QString path = QFileDialog::getOpenFileName(window_, title, QSettings().value(folderKey).toString(),
                                                      filter + QStringLiteral(";;") + tr("All files (*)"));
    if (!path.isEmpty())
        open(path);
}

void FileActions::chooseAndOpenFolder() {
    const QString path = QFileDialog::getExistingDirectory(window_, tr("Open a folder of images"),
                                                           QSettings().value(folderKey).toString());
    if (!path.isEmpty())
        open(path);
}

void FileActions::open(const QString& name) {
    const Path path = name.toStdString();
    const bool opened = attempt([&] {
        bool isLesson = false;
        load(name, [&](const Progress& /*progress*/) { isLesson = isLessonFile(path); });
        if (isLesson)
            emit lessonChosen(name);
        else if (extensionOf(path) == ".odescope")
            openWorkspace(name, false);
        else
            openSourceNamed(name);
    });
    if (opened)
        remember(name);
}

bool FileActions::recover(const QString& path) {
    bool opened = false;
    attempt([&] { opened = openWorkspace(path, true); });
    return opened;
}

bool FileActions::openWorkspace(const QString& name, bool recovered) {
    FileOrigin origin;
    Workspace stored;
    Arrangement panes;
    const auto read = [&](const Progress& progress) {
        // Taken first, so that a change while it is read counts as one.
        origin = originOf(name);
        stored = readWorkspace(name.toStdString(), progress);
        panes = parseArrangement(stored.views, name.toStdString());
    };
    load(name, read);
    document_.leaveLesson();
    if (!mayDiscard())
        return false;
    // The answer may have been to save to this very file.
    if (stampOf(origin.path) != origin.stamp)
        load(name, read);
    document_.restore(stored, panes, recovered ? stored.origin : origin, !recovered);
    return true;
}

void FileActions::openSourceNamed(const QString& name) {
    const Setup present = document_.setup();
    Source source;
    Opened opened;
    load(name, [&](const Progress& progress) {
        source = openSource(name.toStdString());
        if (!source.choosesDecay)
            opened = openRun(name.toStdString(), source, present, progress);
    });
    if (source.choosesDecay) {
        ImportDialog dialog(source, window_);
        if (dialog.exec() != QDialog::Accepted)
            return;
        load(name, [&](const Progress& /*progress*/) {
            opened = openRun(dialog.source(), dialog.takeDataset(), present.experiment);
        });
    }
    document_.open(std::move(opened.start), opened.inherited);
    if (!opened.note.empty())
        emit noted(text(opened.note));
    if (!opened.lack.empty())
        emit failed(text(opened.lack));
}

QString FileActions::chooseFile(const QString& title, const QString& suggestion, const QStringList& filters) {
    QFileDialog dialog(window_, title, QSettings().value(folderKey).toString());
    const auto followFilter = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section(u'.', -1).chopped(1));
    };
    connect(&dialog, &QFileDialog::filterSelected, &dialog, followFilter);
    followFilter(filters.front());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectFile(suggestion);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QString path = dialog.selectedFiles().front();
    QSettings().setValue(folderKey, QFileInfo(path).absolutePath());
    return path;
}

bool FileActions::write(const QString& path, const std::function<void(const Path&, const Progress&)>& writer) {
    return !path.isEmpty() && attempt([&] {
        runJob(tr("Saving %1…").arg(QFileInfo(path).fileName()),
               [&](const Progress& progress) { writer(path.toStdString(), progress); });
    });
}

QString FileActions::chooseWorkspaceFile() {
    const QString present = workspacePath();
    const QString suggestion =
        !present.isEmpty() ? text(unusedBeside(present.toStdString(), ".odescope").string()) : tr("untitled");
    return chooseFile(tr("Save workspace"), suggestion, {tr("Workspaces (*.odescope)")});
}

QString FileActions::resolveConflict(const QString& path) {
    QMessageBox box(QMessageBox::Warning, tr("The file has changed"),
                    asText(tr("%1 was changed by another window or program since you opened or saved it. Overwriting "
                              "it would lose those changes.")
                               .arg(QFileInfo(path).fileName())),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    box.button(QMessageBox::Save)->setText(tr("Save &as…"));
    box.button(QMessageBox::Discard)->setText(tr("&Overwrite"));
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Save ? chooseWorkspaceFile() : answer == QMessageBox::Discard ? path : QString();
}

bool FileActions::saveWorkspace(QString path) {
    if (path.isEmpty()) {
        path = chooseWorkspaceFile();
    } else if (const std::optional<FileOrigin>& own = document_.file();
               own && QFileInfo(path) == QFileInfo(workspacePath())) {
        if (const std::optional<FileStamp> now = stampOf(own->path); now && now != own->stamp)
            path = resolveConflict(path);
    }
    const Work& work = document_.shownWork();
    const Version version = work.version();
    const Workspace workspace = work.workspace();
    if (!write(path, [&](const Path& file, const Progress& progress) { writeWorkspace(file, workspace, progress); }))
        return false;
    remember(path);
    document_.markSaved(version, originOf(path));
    return true;
}

bool FileActions::saveModel(QString path) {
    const SharedSnapshot snapshot = document_.snapshot();
    if (path.isEmpty())
        path = chooseFile(
            tr("Save the model of step %1").arg(snapshot->step()), tr("model"),
            {tr("Odescope model (*.safetensors)"), tr("ONNX (*.onnx)"), tr("PyTorch module, with its weights (*.py)")});
    return write(path, [&](const Path& file, const Progress& /*progress*/) {
        exportModel(file, snapshot->model, TrainingMark{snapshot->step(), snapshot->batch.loss});
    });
}

bool FileActions::exportData(QString path) {
    if (path.isEmpty())
        path = chooseFile(tr("Export data"), tr("data"), {tr("Tables (*.csv)")});
    return write(path, [dataset = document_.setup().dataset](const Path& file, const Progress& progress) {
        writeAtomically(file, datasetCsv(*dataset, progress.part(0, 0.8)), progress.part(0.8, 1));
    });
}

bool FileActions::exportExperiment(QString path) {
    if (path.isEmpty())
        path = chooseFile(tr("Export experiment"), tr("experiment"), {tr("Experiments (*.json)")});
    return write(path, [setup = document_.setup()](const Path& file, const Progress& progress) {
        odescope::exportExperiment(file, setup, progress);
    });
}

bool FileActions::mayDiscard() {
    if (!document_.modified())
        return true;
    const QString path = workspacePath();
    const QString question = !path.isEmpty()        ? tr("Save the changes to %1?").arg(QFileInfo(path).fileName())
                             : document_.inLesson() ? tr("Save what you did in this step of the lesson as a workspace?")
                                                    : tr("Save the data, settings and runs as a workspace?");
    const auto answer =
        QMessageBox::question(window_, tr("Unsaved work"), asText(question),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveWorkspace(path));
}

bool FileActions::mayClose() {
    if (const int steps = document_.unsavedLessonDrawings();
        steps > 0 &&
        QMessageBox::question(window_, tr("Unsaved work"),
                              text(Message::counted(steps,
                                                    "Your drawing in %n step of a lesson is not saved. To keep it, go "
                                                    "to that step and save it as a workspace.",
                                                    "Your drawings in %n steps of the lessons are not saved. To keep "
                                                    "one, go to its step and save it as a workspace.")),
                              QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Cancel) != QMessageBox::Discard)
        return false;
    if (document_.inLesson() && !mayDiscard())
        return false;
    document_.leaveLesson();
    return mayDiscard();
}

} // namespace odescope
