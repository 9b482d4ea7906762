#pragma once

#include "ui/figures/figure.h"

#include <QRectF>

class QPainter;

/// The words around and over the panels. All of it is drawn as plain text.
namespace odescope {

/// The height that the legend and the colour bar need, and the caption.
double legendHeight(const Figure& figure, double width);
double captionHeight(const Figure& figure, double width);

void paintLegend(QPainter& painter, const Figure& figure, const QRectF& rect);
void paintCaption(QPainter& painter, const Figure& figure, const QRectF& rect);
/// The title above the plotting area, and the note and notice inside it.
void paintPanelText(QPainter& painter, const Panel& panel, const QRectF& rect, const Theme& theme);

} // namespace odescope
