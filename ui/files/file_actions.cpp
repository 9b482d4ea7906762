#include "ui/files/file_actions.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/export/model_export.h"
#include "core/export/sample_export.h"
#include "core/io/common/json.h"
#include "core/io/tables/table_columns.h"
#include "ui/document/arrangement_text.h"
#include "ui/document/document.h"
#include "ui/document/opening.h"
#include "ui/figures/figure.h"
#include "ui/files/import_dialog.h"
#include "ui/jobs/job_dialog.h"

#include <QFileDialog>
#include <QInputDialog>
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

QString pathOf(const std::optional<FileOrigin>& file) {
    return file ? text(file->path.string()) : QString();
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
    return pathOf(document_.file());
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
    if (mayLeave(document_.ownWork()) == Leave::No)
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
        if (!source.isBareTable)
            opened = openRun(name.toStdString(), source, present, progress);
    });
    if (source.isBareTable) {
        ImportDialog dialog(source, window_);
        if (dialog.exec() != QDialog::Accepted)
            return;
        load(name, [&](const Progress& progress) {
            opened = openRun(dialog.source(), dialog.takeDataset(), present.experiment, progress);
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

QString FileActions::chooseFileFor(const Work& work) {
    const QString present = pathOf(work.file);
    const QString suggestion =
        !present.isEmpty() ? text(unusedBeside(present.toStdString(), ".odescope").string()) : tr("untitled");
    return chooseFile(tr("Save workspace"), suggestion, {tr("Workspaces (*.odescope)")});
}

QString FileActions::resolveConflict(const Work& work) {
    const QString path = pathOf(work.file);
    QMessageBox box(QMessageBox::Warning, tr("The file has changed"),
                    asText(tr("%1 was changed by another window or program since you opened or saved it. Overwriting "
                              "it would lose those changes.")
                               .arg(QFileInfo(path).fileName())),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    box.button(QMessageBox::Save)->setText(tr("Save &as…"));
    box.button(QMessageBox::Discard)->setText(tr("&Overwrite"));
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Save ? chooseFileFor(work) : answer == QMessageBox::Discard ? path : QString();
}

bool FileActions::saveWorkspace(QString path) {
    return save(document_.shownWork(), std::move(path));
}

bool FileActions::save(Work& work, QString path) {
    if (path.isEmpty()) {
        path = chooseFileFor(work);
    } else if (work.file && QFileInfo(path) == QFileInfo(pathOf(work.file))) {
        if (const std::optional<FileStamp> now = stampOf(work.file->path); now && now != work.file->stamp)
            path = resolveConflict(work);
    }
    // Training has gone on behind the dialogs.
    document_.shownWork();
    const Version version = work.version();
    const Workspace workspace = work.workspace();
    if (!write(path, [&](const Path& file, const Progress& progress) { writeWorkspace(file, workspace, progress); }))
        return false;
    remember(path);
    document_.markSaved(work, version, originOf(path));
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

bool FileActions::exportSamples(QString path, int samples) {
    constexpr int usualSamples = 10'000;
    constexpr int mostSamples = 5'000'000;
    bool accepted = samples > 0;
    if (!accepted)
        samples = QInputDialog::getInt(window_, tr("Export samples"), tr("Number of samples"), usualSamples, 1,
                                       mostSamples, 1000, &accepted);
    if (accepted && path.isEmpty())
        path = chooseFile(tr("Export samples"), tr("samples"), {tr("Tables (*.csv)")});
    return write(path, [snapshot = document_.snapshot(), samples](const Path& file, const Progress& progress) {
        std::string table;
        writeSamples(
            snapshot->model, {samples, static_cast<std::uint64_t>(snapshot->model.experiment.seed)},
            [&](std::string_view block) { table += block; }, progress.part(0, 0.9));
        writeAtomically(file, table, progress.part(0.9, 1));
    });
}

bool FileActions::exportExperiment(QString path) {
    if (path.isEmpty())
        path = chooseFile(tr("Export experiment"), tr("experiment"), {tr("Experiments (*.json)")});
    return write(path, [setup = document_.setup()](const Path& file, const Progress& progress) {
        odescope::exportExperiment(file, setup, progress);
    });
}

FileActions::Leave FileActions::mayLeave(Work& work) {
    if (!work.differsFromSaved(work.version()))
        return Leave::Yes;
    const QString path = pathOf(work.file);
    const QString question = !path.isEmpty() ? tr("Save the changes to %1?").arg(QFileInfo(path).fileName())
                             : work.ofLesson()
                                 ? tr("Save what you did in the lesson “%1” as a workspace?").arg(work.lessonStep)
                                 : tr("Save the data, settings and runs as a workspace?");
    QMessageBox box(QMessageBox::Question, tr("Unsaved work"), asText(question),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    box.setDefaultButton(QMessageBox::Save);
    if (work.ofLesson() && path.isEmpty())
        box.addButton(QMessageBox::NoToAll)->setText(tr("Discard in &all lessons"));
    const int answer = box.exec();
    if (answer == QMessageBox::NoToAll)
        return Leave::AllSteps;
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(work, path)) ? Leave::Yes : Leave::No;
}

bool FileActions::mayClose() {
    Leave answer = Leave::Yes;
    for (Work* step : document_.lessonWorks()) {
        const bool waived = answer == Leave::AllSteps;
        const Leave now = waived && !step->file ? answer : mayLeave(*step);
        if (now == Leave::No)
            return false;
        answer = waived ? answer : now;
    }
    document_.leaveLesson();
    return mayLeave(document_.ownWork()) != Leave::No;
}

} // namespace odescope
