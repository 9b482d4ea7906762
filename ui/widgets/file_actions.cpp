#include "ui/widgets/file_actions.h"

#include "core/base/errors.h"
#include "core/export/model_export.h"
#include "core/io/experiment_file.h"
#include "core/io/table_columns.h"
#include "ui/lessons/lesson.h"
#include "ui/widgets/import_dialog.h"
#include "ui/widgets/pane_area.h"
#include "ui/widgets/session.h"

#include <fmt/format.h>

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QTextDocument>

namespace odescope {
namespace {

constexpr int mostRecent = 8;
const QString recentKey = QStringLiteral("recentFiles");
const QString folderKey = QStringLiteral("folder");

} // namespace

FileActions::FileActions(Session& session, PaneArea& panes, QWidget* window)
    : QObject(window), session_(session), panes_(panes), window_(window) {}

bool FileActions::attempt(const std::function<void()>& action) {
    try {
        emit began();
        action();
        return true;
    } catch (const std::exception& error) {
        emit failed(QString::fromUtf8(error.what()));
        return false;
    }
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
                                                      filter + tr(";;All files (*)"));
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
        if (isLessonFile(path)) {
            emit lessonChosen(name);
        } else if (extensionOf(path) != ".odescope") {
            openSourceNamed(path.string());
        } else {
            Workspace stored = readWorkspace(path);
            if (!mayDiscard())
                return;
            // The answer may have been to save to this very file.
            if (QFileInfo(workspacePath_) == QFileInfo(name))
                stored = readWorkspace(path);
            workspacePath_ = name;
            restore(stored);
        }
    });
    if (opened)
        remember(name);
}

void FileActions::openSourceNamed(const std::string& name) {
    Document& document = session_.document;
    Source source = openSource(name);
    if (source.choosesDecay) {
        // The strategy and solver stay as the user has chosen them.
        const Experiment chosen = suitedTo(false, document.experiment());
        source.experiment.solver = chosen.solver;
        ImportDialog dialog(Table::read(name), source, window_);
        if (dialog.exec() != QDialog::Accepted)
            return;
        source = dialog.source();
        source.experiment.model = chosen.model;
        source.experiment.model.output = {};
        source.experiment = fitted(source.experiment, std::make_shared<Dataset>(dialog.dataset())).experiment;
        document.open(source, dialog.dataset());
        return;
    }
    if (!source.model) {
        Import data = loadData(source);
        const bool images = data.dataset.images != nullptr;
        document.open(source, std::move(data.dataset));
        // The first note only says what the pictures show.
        if (images && data.notes.size() > 1)
            emit noted(QString::fromStdString(fmt::to_string(fmt::join(data.notes, " "))));
        return;
    }

    // A model holds no rows. If its own data is gone, the open data will do when it has the same columns.
    const DataSettings& data = source.experiment.data;
    const Dataset& present = *document.setup().dataset;
    Dataset dataset = emptyDataFor(*source.model);
    QString lack;
    try {
        if (data.generator != Generator::None || !data.file.empty())
            dataset = loadData(source).dataset;
        else if (present.names == dataset.names &&
                 document.experiment().model.imageSize == source.experiment.model.imageSize)
            dataset = present;
    } catch (const InputError& error) {
        lack = tr("The model is open, but without its data. %1").arg(QString::fromUtf8(error.what()));
    }
    document.open(source, dataset);
    if (!lack.isEmpty())
        emit failed(lack);
}

Workspace FileActions::workspace() const {
    Workspace whole = session_.document.workspace();
    whole.arrangement = panes_.arrangement();
    return whole;
}

void FileActions::restore(const Workspace& workspace) {
    session_.document.restore(workspace);
    panes_.arrange(workspace.arrangement);
}

bool FileActions::recover(const QString& path) {
    return mayDiscard() && attempt([&] {
               restore(readWorkspace(path.toStdString()));
               workspacePath_.clear();
               session_.document.undoStack().resetClean();
           });
}

bool FileActions::save(QString path, const QString& title, const QString& suggestion, const QStringList& filters,
                       const std::function<void(const Path&)>& write) {
    if (path.isEmpty()) {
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
            return false;
        path = dialog.selectedFiles().front();
        QSettings().setValue(folderKey, QFileInfo(path).absolutePath());
    }
    return attempt([&] { write(path.toStdString()); });
}

bool FileActions::saveWorkspace(QString path) {
    return save(std::move(path), tr("Save workspace"), tr("untitled"), {tr("Workspaces (*.odescope)")},
                [&](const Path& chosen) {
                    writeWorkspace(chosen, workspace());
                    workspacePath_ = QString::fromStdString(chosen.string());
                    remember(workspacePath_);
                    session_.document.markSaved();
                });
}

bool FileActions::saveModel(QString path) {
    const SharedSnapshot snapshot = session_.document.snapshot();
    return save(
        std::move(path), tr("Save the model of step %1").arg(snapshot->step()), tr("model"),
        {tr("Odescope model (*.safetensors)"), tr("ONNX (*.onnx)"), tr("PyTorch module, with its weights (*.py)")},
        [&](const Path& chosen) { exportModel(chosen, snapshot->model); });
}

bool FileActions::exportData(QString path) {
    return save(std::move(path), tr("Export data"), tr("data"), {tr("Tables (*.csv)")},
                [&](const Path& chosen) { writeAtomically(chosen, datasetCsv(*session_.document.setup().dataset)); });
}

bool FileActions::exportExperiment(QString path) {
    return save(std::move(path), tr("Export experiment"), tr("experiment"), {tr("Experiments (*.json)")},
                [&](const Path& chosen) { odescope::exportExperiment(chosen, session_.document.setup()); });
}

bool FileActions::mayDiscard() {
    if (!session_.document.modified())
        return true;
    const QString question = workspacePath_.isEmpty()
                                 ? tr("Save the data, settings and runs as a workspace?")
                                 : tr("Save the changes to %1?").arg(QFileInfo(workspacePath_).fileName());
    const auto answer =
        QMessageBox::question(window_, tr("Unsaved work"), Qt::convertFromPlainText(question, Qt::WhiteSpaceNormal),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveWorkspace(workspacePath_));
}

} // namespace odescope
