#pragma once

#include "ui/tools/drawing.h"

#include <QWidget>

class QHBoxLayout;
class QToolButton;

namespace odescope {

class Session;

/// The dataset thumbnails and the drawing tools.
class DataPanel : public QWidget {
    Q_OBJECT

public:
    DataPanel(Session& session, QAction* openTable, QAction* openImages, QAction* undo, QAction* redo, QAction* clear);

private:
    QToolButton* addTool(QHBoxLayout* row, QToolButton* button, ToolKind kind, int label = 0);
    void askForDynamics();
    void drawThumbnails();
    void refresh();

    struct ToolButton {
        QToolButton* button;
        ToolKind kind;
        int label;
        QString tip;
    };

    Session& session_;
    std::vector<std::pair<Generator, QToolButton*>> thumbnails_;
    std::vector<ToolButton> tools_;
    bool toolWasForced_ = false;
};

} // namespace odescope
