#pragma once

#include "ui/figures/figure.h"

#include <QPainter>

namespace odescope {

/// Between a panel's window and the rectangle in which it is drawn.
struct Viewport {
    Box window;
    QRectF rect;

    QPointF toPixel(Point point) const {
        return {rect.left() + (point[0] - window.low[0]) / window.size(0) * rect.width(),
                rect.bottom() - (point[1] - window.low[1]) / window.size(1) * rect.height()};
    }
    Point toData(QPointF pixel) const {
        return window.at((pixel.x() - rect.left()) / rect.width(), (rect.bottom() - pixel.y()) / rect.height());
    }
};

/// Draws a panel's marks. It cuts the geometry to the rectangle itself, since Qt's SVG writer ignores clipping.
/// With `quick`, dots are stamped from small images, which only suits a screen.
void paintMarks(QPainter& painter, const Panel& panel, const Viewport& viewport, const Theme& theme, bool quick);

void paintMarker(QPainter& painter, QPointF centre, double radius, const QColor& colour, Marker marker,
                 const Theme& theme);

} // namespace odescope
