#include "ui/window/main_window.h"

#include "core/base/errors.h"
#include "ui/controls/banner.h"
#include "ui/controls/equation.h"
#include "ui/controls/style.h"
#include "ui/document/arrangement_text.h"
#include "ui/figures/catalogue.h"
#include "ui/files/file_actions.h"
#include "ui/files/recovery.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/panels/data_panel.h"
#include "ui/panels/model_panel.h"
#include "ui/panels/pane_area.h"
#include "ui/panels/runs_panel.h"
#include "ui/panels/transport_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QStackedWidget>
#include <QToolButton>

namespace odescope {
namespace {

constexpr int sidebarWidth = 296;
constexpr int sidePanelWidth = 296;
constexpr double presentationScale = 1.45;

} // namespace

MainWindow::MainWindow() {
    setTheme({.dark = QSettings().value(QStringLiteral("dark"), false).toBool()});
    panes_ = new PaneArea(session_);
    transport_ = new TransportBar(session_);
    banner_ = new Banner;
    files_ = new FileActions(session_.document, this);
    lesson_ = new LessonPanel(session_, *panes_, *files_);
    recovery_ = std::make_unique<Recovery>(session_.document);
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addLessonMenu();
    addHelpMenu();
    // Shortcuts must work while the menu bar is hidden for a presentation.
    for (const QAction* menu : menuBar()->actions())
        addActions(menu->menu()->actions());
    layOut();
    setAcceptDrops(true);
    setWindowIcon(icon(QStringLiteral("odescope")));

    const auto complain = [this](const QString& message) { banner_->say(message); };
    connect(&session_.document, &Document::failed, this, complain);
    connect(files_, &FileActions::failed, this, complain);
    connect(files_, &FileActions::noted, banner_, &Banner::note);
    connect(recovery_.get(), &Recovery::failed, this, &MainWindow::warnOfRecovery);
    const auto clearComplaint = [this] {
        // That work is not being kept safe stays true, so it stays until it is dismissed.
        if (!banner_->offers() && banner_->message() != recoveryWarning_)
            banner_->say(banner_->isHidden() ? QString() : recoveryWarning_);
        problem_.clear();
    };
    connect(files_, &FileActions::began, this, clearComplaint);
    connect(&session_.document, &Document::acted, this, clearComplaint);
    connect(files_, &FileActions::lessonChosen, lesson_, &LessonPanel::open);
    connect(lesson_, &LessonPanel::started, this, [this] {
        actions_.lessons->setChecked(true);
        // The list of lessons has had the focus, and Space shall mean Play again.
        centralWidget()->setFocus();
        refreshStatus();
    });
    connect(panes_, &PaneArea::exportRequested, this,
            [this](const ViewOptions& options) { exportFigure({{options}}); });
    connect(&session_.document, &Document::progressed, this, &MainWindow::refreshStatus);
    refreshStatus();
    restoreLayout();
    offerRecovery();
}

MainWindow::~MainWindow() {
    // The widgets use the session, which as a member would go before them.

    recovery_.reset();
    delete centralWidget();
}

void MainWindow::layOut() {
    auto* const forms = new QWidget;
    forms->setObjectName(QStringLiteral("sidebar"));
    auto* const column = new QVBoxLayout(forms);
    column->setContentsMargins(10, 7, 10, 4);
    column->setSpacing(6);
    column->addWidget(
        new DataPanel(session_, actions_.openTable, actions_.openImages, actions_.undo, actions_.redo, actions_.clear));
    column->addWidget(new ModelPanel(session_));
    column->addStretch();
    auto* const scroller = new QScrollArea;
    scroller->setWidget(forms);
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(sidebarWidth);
    scroller->setFocusPolicy(Qt::NoFocus);
    sidebar_ = scroller;

    sidePanel_ = new QStackedWidget;
    sidePanel_->setObjectName(QStringLiteral("sidePanel"));
    sidePanel_->addWidget(new RunsPanel(session_, {actions_.compare, actions_.check, actions_.readout}));
    sidePanel_->addWidget(lesson_);
    sidePanel_->setFixedWidth(sidePanelWidth);
    sidePanel_->hide();
    leaveButton_ = transport_->addSwitch(actions_.leave);
    for (QAction* action : {actions_.runs, actions_.lessons}) {
        transport_->addSwitch(action);
        connect(action, &QAction::toggled, this, [this, action] { showSidePanel(action); });
    }

    equation_ = new QLabel;
    equation_->setTextFormat(Qt::RichText);
    equation_->setAlignment(Qt::AlignCenter);
    equation_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* const stage = new QVBoxLayout;
    stage->setContentsMargins(5, 5, 5, 5);
    stage->addWidget(equation_);
    stage->addWidget(panes_, 1);
    auto* const body = new QHBoxLayout;
    body->addWidget(sidebar_);
    body->addLayout(stage, 1);
    body->addWidget(sidePanel_);

    setCentralWidget(new QWidget);
    centralWidget()->setFocusPolicy(Qt::ClickFocus);
    auto* const whole = new QVBoxLayout(centralWidget());
    whole->setContentsMargins({});
    whole->setSpacing(0);
    whole->addWidget(transport_);
    whole->addWidget(banner_);
    whole->addLayout(body, 1);
    centralWidget()->setFocus();
}

void MainWindow::showSidePanel(QAction* chosen) {
    if (chosen->isChecked()) {
        (chosen == actions_.runs ? actions_.lessons : actions_.runs)->setChecked(false);
        sidePanel_->setCurrentIndex(chosen == actions_.runs ? 0 : 1);
    }
    sidePanel_->setVisible(actions_.runs->isChecked() || actions_.lessons->isChecked());
}

void MainWindow::setTheme(const Theme& theme) {
    applyStyle(theme);
    session_.setTheme(theme);
}

void MainWindow::setPresenting(bool presenting) {
    if (presenting == session_.presenting())
        return;
    actions_.present->setChecked(presenting);
    sidebar_->setVisible(!presenting);
    actions_.runs->setChecked(false);
    menuBar()->setVisible(!presenting);
    setTheme({session_.theme().dark, presenting ? presentationScale : 1});
    sidePanel_->setFixedWidth(static_cast<int>(sidePanelWidth * session_.theme().scale));
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    refreshStatus();
}

void MainWindow::refreshStatus() {
    const Document& document = session_.document;
    const QString name = document.file()       ? QFileInfo(files_->workspacePath()).fileName()
                         : document.inLesson() ? tr("Lesson: %1").arg(lesson_->title())
                                               : tr("Untitled");
    actions_.leave->setEnabled(document.inLesson());
    leaveButton_->setVisible(document.inLesson());
    setWindowTitle(tr("%1[*] – Odescope").arg(name));
    setWindowModified(document.modified());

    const std::vector<const RunEntry*> active = document.runs().active();
    equation_->setVisible(session_.presenting() && active.size() == 1);
    if (!equation_->isHidden())
        equation_->setText(
            equationLines(document.experiment(), session_.theme(), 24).join(QStringLiteral("&nbsp;").repeated(12)));

    QString problem;
    for (const RunEntry* entry : active)
        if (!entry->status.problem.empty())
            problem =
                (active.size() > 1 ? entry->name + QStringLiteral(": ") : QString()) + text(entry->status.problem);
    if (problem != problem_ && (!problem.isEmpty() || banner_->message() == problem_))
        banner_->say(problem);
    problem_ = problem;
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    if (!restoreGeometry(settings.value(QStringLiteral("geometry")).toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    try {
        if (const QString stored = settings.value(QStringLiteral("panes")).toString(); !stored.isEmpty())
            panes_->arrange(parseArrangement(stored.toStdString(), "The layout"));
    } catch (const InputError& error) {
        qWarning("%s", error.what());
    }
}

void MainWindow::offerRecovery() {
    const QString orphan = Recovery::findOrphan();
    if (orphan.isEmpty())
        return;
    banner_->say((Recovery::isOfLesson(orphan)
                      ? tr("Odescope did not close in order, and your unsaved work in a lesson from %1 was kept.")
                      : tr("Odescope did not close in order, and unsaved work from %1 was kept."))
                     .arg(QLocale().toString(QFileInfo(orphan).lastModified(), QLocale::ShortFormat)),
                 tr("Restore it"),
                 [this, orphan] {
                     if (!files_->recover(orphan))
                         return;
                     recovery_->adopt(orphan);
                     offerRecovery();
                 },
                 [this, orphan] {
                     if (QFile::remove(orphan))
                         offerRecovery();
                 });
}

void MainWindow::warnOfRecovery(const QString& cause) {
    const QString before = std::exchange(
        recoveryWarning_,
        cause.isEmpty()
            ? QString()
            : tr("Autosave has failed, so a crash would lose your unsaved work. Save it with Ctrl+S. %1").arg(cause));
    if (!cause.isEmpty() || banner_->message() == before)
        banner_->say(recoveryWarning_);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_->mayClose());
    if (!event->isAccepted())
        return;
    setPresenting(false);
    // Axes and zoom belong to the data that is open now; the next session starts with other data.
    Arrangement panes = panes_->arrangement();
    for (std::vector<ViewOptions>& row : panes)
        for (ViewOptions& options : row)
            options = {options.kind, options.hidden};
    QSettings settings;
    settings.setValue(QStringLiteral("geometry"), saveGeometry());
    settings.setValue(QStringLiteral("dark"), session_.theme().dark);
    settings.setValue(QStringLiteral("panes"),
                      text(arrangementText(panes_->followsTask() ? defaultArrangement({}) : panes)));
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    // Not shortcuts, since a button or slider that has the focus needs these keys first.
    if (event->key() == Qt::Key_Space)
        transport_->play->trigger();
    else if (event->key() == Qt::Key_Escape)
        setPresenting(false);
    else if (event->key() == Qt::Key_Right || event->key() == Qt::Key_Left)
        lesson_->turn(event->key() == Qt::Key_Right ? 1 : -1);
    else
        QMainWindow::keyPressEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.size() == 1 && urls[0].isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, so that a dialog does not hold up the program that the file was dragged from.
    QTimer::singleShot(0, this,
                       [this, path = event->mimeData()->urls().value(0).toLocalFile()] { files_->open(path); });
}

} // namespace odescope
