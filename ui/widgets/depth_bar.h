#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

class QLabel;
class QSlider;
class QToolButton;

namespace odescope {

class Session;

/// The depth slider and its playback.
class DepthBar : public QFrame {
    Q_OBJECT

public:
    explicit DepthBar(Session& session);

private:
    void setPlaying(bool playing);
    void advance();
    void measureExtent();
    void refresh();

    Session& session_;
    QToolButton* play_;
    QSlider* slider_;
    QLabel* value_;
    QTimer frames_;
    QElapsedTimer clock_;
    double startDepth_ = 0;
    double extent_ = 1;
    bool measuring_ = false;
    bool extentIsStale_ = false;
};

} // namespace odescope
