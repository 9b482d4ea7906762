#pragma once

#include "ui/figures/mark_painter.h"

#include <QWidget>

class QCustomPlot;

namespace odescope {

/// Shows a figure, on the screen or in a file. QCustomPlot gives it axes, layout and buffering.
class Canvas : public QWidget {
public:
    explicit Canvas(QWidget* parent = nullptr);

    const Figure& figure() const { return figure_; }
    void setFigure(Figure figure);
    /// Shows another part of a group's panels at once, before a figure that was composed for it arrives.
    void setWindow(int group, const Box& window);
    /// The lines that mark the present depth and, when looking back, the step.
    void setCursors(std::optional<double> depthFraction, std::optional<int> step);
    /// The outline of the brush, in pixels.
    void setBrushOutline(std::optional<QRectF> outline);

    enum class Busy {
        No,
        Renewing, ///< the picture is only behind the training
        Outdated  ///< the picture is of other settings or data, and is veiled
    };
    /// Shows that another picture is on its way.
    void setBusy(Busy busy);
    Busy busy() const { return busy_; }

    /// The plotting area of each panel; a figure should be composed for this size.
    QSizeF panelSize() const;
    Viewport viewport(int panel) const;
    std::optional<int> panelAt(QPointF pixel) const;

    /// Draws the canvases as vectors, each where its geometry says, magnified by `scale`.
    static void paintAll(QPaintDevice& device, const std::vector<std::unique_ptr<Canvas>>& canvases, double scale);
    /// For a canvas that is never shown, and so gets no resize events.
    void layOutAt(const QRect& place);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Artist;

    int columnsFor(QSizeF room) const;
    void layOut();
    void redraw();
    void paintContent(QPainter& painter, bool quick) const;
    void paintOverlay(QPainter& painter) const;

    QCustomPlot* plot_;
    Figure figure_;
    Busy busy_ = Busy::No;
    QRectF legendRect_;
    QRectF captionRect_;
    std::pair<int, int> shape_{0, 0};
    std::optional<double> depthFraction_;
    std::optional<int> step_;
    std::optional<QRectF> brushOutline_;
};

} // namespace odescope
