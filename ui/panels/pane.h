#pragma once

#include "ui/panels/live_figure.h"

#include <QFrame>

class QMenu;
class QToolButton;

namespace odescope {

/// One view with its title bar, where it is switched, set up, split and maximised.
class Pane : public QFrame {
    Q_OBJECT

public:
    enum class Wish { SplitRight, SplitDown, Maximise, Close, Export };

    Pane(Session& session, const ViewOptions& options);

    LiveFigure& figure() const { return *figure_; }
    void setKind(ViewKind kind);
    void setRoom(bool maximised, bool alone);

signals:
    void wished(odescope::Pane::Wish wish);

private:
    void fillMenu(QMenu& menu);
    void addAxisMenus(QMenu& menu);
    void addToggle(QMenu& menu, const QString& label, bool on, const std::function<void(ViewOptions&, bool)>& change);

    Session& session_;
    LiveFigure* figure_;
    QToolButton* choice_;
    QToolButton* maximise_;
    QToolButton* close_;
};

} // namespace odescope
