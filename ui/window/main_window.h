#pragma once

#include "ui/figures/view_options.h"
#include "ui/panels/session.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace odescope {

class Banner;
class FileActions;
class LessonPanel;
class PaneArea;
class Recovery;
class TransportBar;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Session& session() { return session_; }
    PaneArea& panes() const { return *panes_; }
    FileActions& files() const { return *files_; }
    LessonPanel& lesson() const { return *lesson_; }
    Banner& banner() const { return *banner_; }
    Recovery& recovery() const { return *recovery_; }
    void setPresenting(bool presenting);

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // In main_window_menus.cpp.
    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addLessonMenu();
    void addHelpMenu();
    void exportFigure(const Arrangement& chosen);

    void layOut();
    void setTheme(const Theme& theme);
    void showSidePanel(QAction* chosen);
    void refreshStatus();
    void restoreLayout();
    void offerRecovery();
    void warnOfRecovery(const QString& cause);

    Session session_;
    PaneArea* panes_ = nullptr;
    TransportBar* transport_ = nullptr;
    Banner* banner_ = nullptr;
    FileActions* files_ = nullptr;
    LessonPanel* lesson_ = nullptr;
    QWidget* sidebar_ = nullptr;
    QStackedWidget* sidePanel_ = nullptr;
    QLabel* equation_ = nullptr;
    std::unique_ptr<Recovery> recovery_;
    QString problem_;
    QString recoveryWarning_;
    QWidget* leaveButton_ = nullptr;

    struct {
        QAction* openTable;
        QAction* openImages;
        QAction* undo;
        QAction* redo;
        QAction* clear;
        QAction* compare;
        QAction* check;
        QAction* readout;
        QAction* runs;
        QAction* lessons;
        QAction* leave;
        QAction* present;
    } actions_{};
};

} // namespace odescope
