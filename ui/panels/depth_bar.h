#pragma once

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

#include <stop_token>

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
    double alongPlay(double depth) const;
    void advance();
    void measureExtent();
    void refresh();

    Session& session_;
    QToolButton* play_;
    QSlider* slider_;
    QLabel* value_;
    std::stop_source stop_;
    QTimer frames_;
    QElapsedTimer clock_;
    double startDepth_ = 0;
    double extent_ = 1;
    bool measuring_ = false;
    bool extentIsStale_ = false;
};

} // namespace odescope
