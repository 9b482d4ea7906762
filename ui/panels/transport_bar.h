#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

class QLabel;
class QSlider;
class QToolButton;
class QToolButton;

namespace odescope {

class Session;

/// Play, step, reset, seed and speed, and the selected run's figures. Its actions also serve the Run menu.
class TransportBar : public QFrame {
    Q_OBJECT

public:
    explicit TransportBar(Session& session);

    QAction* const play;
    QAction* const step;
    QAction* const reset;
    QAction* const newSeed;
    QAction* const replay;
    QAction* const resume;
    QAction* const present;

    /// Adds a button at the right end.
    QToolButton* addSwitch(QAction* action);

private:
    void applySpeed();
    void advanceReplay();
    void refresh();
    void refreshFigures();

    Session& session_;
    QSlider* speed_;
    QLabel* speedLabel_;
    QWidget* liveControls_;
    QWidget* pastControls_;
    QLabel* figures_;
    QTimer replayFrames_;
    QElapsedTimer replayClock_;
    QTimer figuresTimer_;
    bool showsPause_ = false;
};

} // namespace odescope
