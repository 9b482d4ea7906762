#pragma once

#include "ui/figures/view_options.h"
#include "ui/tools/drawing.h"

#include <QPointF>
#include <QTimer>

class QMouseEvent;
class QWheelEvent;

namespace odescope {

class Canvas;
class Document;

/// Gives the mouse its meaning on one canvas: drawing, the probe, going back, turning, panning, zooming and hovering.
class Pointer : public QObject {
    Q_OBJECT

public:
    /// It edits `options`, and reads `tool` at each press.
    Pointer(Canvas& canvas, Document& document, ViewOptions& options, const Tool& tool);

signals:
    void optionsChanged();
    void menuRequested(QPoint globalPosition);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Gesture { None, Draw, MoveProbe, Scrub, Turn, Pan };

    Gesture gestureAt(QPointF pixel, Qt::MouseButton button) const;
    void press(const QMouseEvent& event);
    void drag(QPointF pixel, bool first);
    void release(const QMouseEvent& event);
    void hover(QPointF pixel);
    void zoom(const QWheelEvent& event);
    void fixWindow(const Box& window);
    bool panelExists() const;
    double motionTime() const;

    Canvas& canvas_;
    Document& document_;
    ViewOptions& options_;
    const Tool& tool_;
    Gesture gesture_ = Gesture::None;
    int panel_ = 0;
    QPointF pressed_;
    QPointF last_;
    quint64 pressedAtMs_ = 0;
    quint64 strokeMs_ = 0;
    std::optional<Stroke> stroke_;
    std::map<int, Box> windowsBeforeStroke_;
    QTimer spraying_;
};

} // namespace odescope
