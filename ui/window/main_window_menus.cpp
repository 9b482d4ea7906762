#include "core/io/stores/experiment_file.h"
#include "ui/controls/style.h"
#include "ui/export/export_dialog.h"
#include "ui/figures/catalogue.h"
#include "ui/files/file_actions.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/panels/pane_area.h"
#include "ui/panels/transport_bar.h"
#include "ui/study/study_dialog.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace odescope {
namespace {

QAction* withIcon(QAction* action, const char* name) {
    action->setIcon(icon(QLatin1String(name)));
    action->setIconVisibleInMenu(false);
    return action;
}

QAction* addSwitch(QMenu* menu, const QString& name, const QKeySequence& keys) {
    QAction* const action = menu->addAction(name, keys);
    action->setCheckable(true);
    return action;
}

} // namespace

void MainWindow::addFileMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&File"));
    const auto opening = [&](const QString& name, const QKeySequence& keys, const QString& filter) {
        return menu->addAction(name, keys, this, [=, this] { files_->chooseAndOpen(tr("Open"), filter); });
    };
    opening(tr("&Open…"), QKeySequence::Open,
            tr("Workspaces, models, experiments and tables (*.odescope *.safetensors *.json *.csv *.tsv *.txt)"));
    actions_.openTable =
        withIcon(opening(tr("Open &table…"), QKeySequence(tr("Ctrl+T")), tr("Tables (*.csv *.tsv *.txt *.dat *.data)")),
                 "table");
    actions_.openTable->setIconText(tr("CSV"));
    actions_.openTable->setToolTip(tr("Open a table of your own"));
    actions_.openImages =
        withIcon(menu->addAction(tr("Open &images…"), files_, &FileActions::chooseAndOpenFolder), "images");
    actions_.openImages->setIconText(tr("Folder"));
    actions_.openImages->setToolTip(
        tr("Open a folder of images: a subfolder for each class, IDX files or CIFAR-10 batches"));
    opening(tr("Open &model…"), {}, tr("Models (*.safetensors)"));
    QMenu* const presets = menu->addMenu(tr("Open &preset"));
    for (const std::string& name : presetNames())
        presets->addAction(text(name), this, [this, name] { files_->open(text(name)); });
    QMenu* const recent = menu->addMenu(tr("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { files_->fillRecentMenu(*recent); });
    menu->addSeparator();
    menu->addAction(tr("&Save workspace"), QKeySequence::Save, this,
                    [this] { files_->saveWorkspace(files_->workspacePath()); });
    menu->addAction(tr("Save workspace &as…"), QKeySequence(tr("Ctrl+Shift+S")), this,
                    [this] { files_->saveWorkspace({}); });
    menu->addAction(tr("Save mode&l…"), QKeySequence(tr("Ctrl+M")), this, [this] { files_->saveModel(); });
    menu->addSeparator();
    menu->addAction(tr("Export &figure or animation…"), QKeySequence(tr("Ctrl+E")), this, [this] { exportFigure({}); });
    menu->addAction(tr("Export &data…"), this, [this] { files_->exportData(); });
    QAction* const samples = menu->addAction(tr("Export samples…"), this, [this] { files_->exportSamples(); });
    const auto offerSamples = [this, samples] { samples->setEnabled(taskOf(session_.document.experiment()).hasBase); };
    connect(&session_.document, &Document::changed, samples, offerSamples);
    offerSamples();
    menu->addAction(tr("Export &experiment…"), this, [this] { files_->exportExperiment(); });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);
}

void MainWindow::exportFigure(const Arrangement& chosen) {
    auto* const dialog = new ExportDialog(session_, *files_, panes_->arrangement(), chosen, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

void MainWindow::addEditMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Edit"));
    Document& document = session_.document;
    actions_.undo = withIcon(menu->addAction(tr("&Undo"), QKeySequence::Undo, &document, &Document::undo), "undo");
    actions_.redo = withIcon(menu->addAction(tr("&Redo"), &document, &Document::redo), "redo");
    actions_.redo->setShortcuts({QKeySequence(tr("Ctrl+Shift+Z")), QKeySequence(tr("Ctrl+Y"))});
    const auto nameSteps = [this, &document] {
        const UndoHistory& history = document.undoHistory();
        actions_.undo->setEnabled(!history.past().empty());
        actions_.redo->setEnabled(!history.future().empty());
        actions_.undo->setText(history.past().empty() ? tr("&Undo") : tr("&Undo %1").arg(history.past().back().label));
        actions_.redo->setText(history.future().empty() ? tr("&Redo")
                                                        : tr("&Redo %1").arg(history.future().back().label));
    };
    nameSteps();
    connect(&document, &Document::acted, this, nameSteps);
    menu->addSeparator();
    actions_.clear = withIcon(
        menu->addAction(tr("&Clear data"), QKeySequence(tr("Ctrl+Backspace")), &document, &Document::clearData),
        "clear");
}

void MainWindow::addRunMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Run"));
    menu->addActions({transport_->play, transport_->step, transport_->reset, transport_->newSeed});
    menu->addSeparator();
    menu->addActions({transport_->replay, transport_->resume, transport_->present});
    menu->addSeparator();
    actions_.compare = menu->addAction(tr("&Compare the usual four"), QKeySequence(tr("Ctrl+4")), this, [this] {
        session_.document.compareUsualFour();
        actions_.runs->setChecked(true);
    });
    actions_.compare->setToolTip(tr("Train plain, zero, input layer and second order side by side"));
    actions_.check =
        menu->addAction(viewInfo(ViewKind::Check).title, this, [this] { panes_->reveal(ViewKind::Check); });
    actions_.readout =
        menu->addAction(viewInfo(ViewKind::Readout).title, this, [this] { panes_->reveal(ViewKind::Readout); });
    menu->addSeparator();
    menu->addAction(tr("S&tudy over seeds…"), this, [this] {
        auto* const dialog = new StudyDialog(session_.document.setup(), session_.theme(), this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
}

void MainWindow::addViewMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&View"));
    actions_.runs = withIcon(addSwitch(menu, tr("&Runs"), QKeySequence(tr("Ctrl+1"))), "runs");
    actions_.runs->setToolTip(tr("Compare runs side by side"));
    actions_.lessons = withIcon(addSwitch(menu, tr("&Lessons"), QKeySequence(tr("Ctrl+2"))), "lesson");
    menu->addSeparator();
    QAction* const dark = addSwitch(menu, tr("&Dark theme"), QKeySequence(tr("Ctrl+D")));
    dark->setChecked(session_.theme().dark);
    connect(dark, &QAction::toggled, this, [this](bool on) { setTheme({on, session_.theme().scale}); });
    actions_.present = addSwitch(menu, tr("&Presentation"), Qt::Key_F5);
    connect(actions_.present, &QAction::triggered, this, &MainWindow::setPresenting);
    menu->addSeparator();
    menu->addAction(tr("&Usual panes"), QKeySequence(tr("Ctrl+0")), this,
                    [this] { panes_->arrange(defaultArrangement(session_.document.experiment())); });
}

void MainWindow::addLessonMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Lessons"));
    for (const LessonTitle& each : builtInLessons())
        menu->addAction(each.title, this, [this, each] { lesson_->open(each.path); });
    menu->addSeparator();
    menu->addAction(tr("&Next step"), Qt::Key_PageDown, this, [this] { lesson_->turn(1); });
    menu->addAction(tr("&Back"), Qt::Key_PageUp, this, [this] { lesson_->turn(-1); });
    actions_.leave = withIcon(menu->addAction(tr("&Leave the lesson"), QKeySequence(tr("Ctrl+W")), &session_.document,
                                              &Document::leaveLesson),
                              "left");
    actions_.leave->setIconText(tr("My work"));
    actions_.leave->setToolTip(tr("Leave the lesson, and go back to your own work (Ctrl+W)"));
    menu->addSeparator();
    menu->addAction(tr("&Open lesson…"), this,
                    [this] { files_->chooseAndOpen(tr("Open lesson"), tr("Lessons (*.json)")); });
    menu->addAction(tr("&Save the present state as a step…"), lesson_, &LessonPanel::saveStep);
}

void MainWindow::addHelpMenu() {
    QMenu* const menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Mouse and keys"), QKeySequence::HelpContents, this, [this] {
        QMessageBox::information(
            this, tr("Mouse and keys"),
            tr("<p><b>Input space:</b> drag to draw. Drag the probe ⊙ to follow one input through all views.</p>"
               "<p><b>Any view:</b> the wheel zooms, the right button pans or opens the view's menu, and a "
               "double click lets the axes follow the data again. Rest the pointer to read values.</p>"
               "<p><b>Metrics:</b> drag to go back in time. <b>Space (3-D):</b> drag to turn.</p>"
               "<p><b>Space</b> trains or pauses, <b>S</b> takes a step, <b>D</b> plays the depth, <b>R</b> replays "
               "training, <b>F5</b> presents, and <b>Page Down</b> and <b>Page Up</b> turn a lesson.</p>"));
    });
    menu->addAction(tr("&About Odescope"), this, [this] {
        QMessageBox::about(
            this, tr("About Odescope"),
            tr("<h3>Odescope %1</h3><p>A laboratory for Neural ODEs, after Massaroli, Poli, Park, Yamashita and Asama, "
               "<i>Dissecting Neural ODEs</i>, NeurIPS 2020.</p><p>Free software under the GNU GPL, version 3 or "
               "later.</p>")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace odescope
