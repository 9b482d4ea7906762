#include "ui/figures/canvas.h"

#include "ui/figures/lettering.h"

#include <qcustomplot.h>

namespace odescope {
namespace {

/// Short labels with a true minus sign. A logarithmic axis runs over exponents, and is labelled with their powers.
class Ticker : public QCPAxisTicker {
public:
    Ticker(bool logarithmic, bool fromZero, double pixels, double pixelsPerTick)
        : logarithmic_(logarithmic), fromZero_(fromZero) {
        setTickCount(std::max(2, static_cast<int>(pixels / pixelsPerTick)));
    }

protected:
    double getTickStep(const QCPRange& range) override {
        const double exact = range.size() / tickCount();
        double magnitude = 0;
        const double mantissa = getMantissa(exact, &magnitude);
        step_ = magnitude * (mantissa < 1.5 ? 1 : mantissa < 3.5 ? 2 : mantissa < 7.5 ? 5 : 10);
        return step_ = logarithmic_ && range.size() > 1.2 ? std::max(1.0, step_) : step_;
    }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        QVector<double> ticks = QCPAxisTicker::createTickVector(step, range);
        ticks.removeIf([&](double tick) { return fromZero_ && tick < -step / 2; });
        return ticks;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        if (logarithmic_)
            return brief(QString::number(std::pow(10, tick), 'g', step_ < 0.02 ? 3 : 2).toDouble());
        const int digits = static_cast<int>(std::ceil(std::log10(std::abs(tick) / step_ + 1))) + 1;
        const QString label = QString::number(std::abs(tick) < 1e-6 * step_ ? 0 : tick, 'g', std::max(digits, 5));
        return QString(label).replace(u'-', u'−');
    }

private:
    bool logarithmic_;
    bool fromZero_;
    double step_ = 1;
};

void styleAxis(QCPAxis& axis, const Panel& panel, const Theme& theme, const QRect& area, bool labelled) {
    const bool vertical = axis.orientation() == Qt::Vertical;
    const int index = vertical ? 1 : 0;
    const int length = vertical ? area.height() : area.width();
    axis.setVisible(panel.showsAxes);
    axis.setRange(panel.window.low[index], panel.window.high[index]);
    const double magnitude = std::max(std::abs(panel.window.low[index]), std::abs(panel.window.high[index]));
    const double pitch = vertical ? 42 : magnitude > 1e4 || magnitude < 1e-2 ? 110 : 68;
    axis.setTicker(QSharedPointer<Ticker>::create(vertical && panel.logarithmic, vertical && panel.ticksFromZero,
                                                  length, pitch * theme.scale));
    axis.setLabelFont(theme.font(0.92));
    axis.setLabel(labelled ? QFontMetrics(axis.labelFont())
                                 .elidedText(vertical ? panel.yName : panel.xName, Qt::ElideRight, length + 20)
                           : QString());
    axis.setTickLabels(labelled);
    axis.setLabelColor(theme.ink());
    axis.setLabelPadding(static_cast<int>((vertical ? 3 : 0) * theme.scale));
    axis.setTickLabelFont(theme.font(0.85));
    axis.setTickLabelColor(theme.muted());
    axis.setTickLabelPadding(static_cast<int>(2 * theme.scale));
    axis.setBasePen(Qt::NoPen);
    axis.setTickPen(QPen(theme.muted(), theme.scale));
    axis.setTickLength(0, static_cast<int>(3 * theme.scale));
    axis.setSubTicks(false);
    const bool charted = panel.cursor != Cursor::None || panel.logarithmic;
    axis.grid()->setVisible(panel.showsAxes && charted && vertical);
    axis.grid()->setPen(QPen(faded(theme.rule(), 0.55), theme.scale));
    axis.grid()->setZeroLinePen(Qt::NoPen);
    axis.grid()->setLayer(QStringLiteral("grid"));
}

} // namespace

/// Puts the canvas's own drawing on one of the plot's layers.
class Canvas::Artist : public QCPLayerable {
public:
    Artist(QCustomPlot* plot, const QString& layer, std::function<void(QCPPainter&)> paint)
        : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override {
        painter->setClipping(false);
        painter->setRenderHint(QPainter::Antialiasing);
        paint_(*painter);
    }

private:
    std::function<void(QCPPainter&)> paint_;
};

Canvas::Canvas(QWidget* parent) : QWidget(parent), plot_(new QCustomPlot(this)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->plotLayout()->clear();
    plot_->plotLayout()->setAutoMargins(QCP::msNone);
    plot_->plotLayout()->setRowSpacing(0);
    plot_->plotLayout()->setColumnSpacing(0);
    plot_->layer(QStringLiteral("overlay"))->setMode(QCPLayer::lmLogical);
    new Artist(plot_, QStringLiteral("main"), [this](QCPPainter& painter) {
        paintContent(painter, !painter.modes().testFlag(QCPPainter::pmNoCaching));
        paintOverlay(painter);
    });
}

void Canvas::setFigure(Figure figure) {
    figure_ = std::move(figure);
    redraw();
}

void Canvas::setWindow(int group, const Box& window) {
    for (Panel& panel : figure_.panels)
        if (panel.group == group)
            panel.window = window;
    redraw();
}

void Canvas::setCursors(std::optional<double> depthFraction, std::optional<int> step) {
    const auto has = [&](Cursor cursor) { return std::ranges::count(figure_.panels, cursor, &Panel::cursor) > 0; };
    const bool moved = (depthFraction != depthFraction_ && has(Cursor::Depth)) || (step != step_ && has(Cursor::Step));
    depthFraction_ = depthFraction;
    step_ = step;
    if (moved && isVisible())
        plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Canvas::setBusy(Busy busy) {
    if (std::exchange(busy_, busy) != busy)
        plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Canvas::setBrushOutline(std::optional<QRectF> outline) {
    if (std::exchange(brushOutline_, outline) != outline)
        plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    plot_->resize(size());
    redraw();
}

void Canvas::layOutAt(const QRect& place) {
    setGeometry(place);
    layOut();
}

void Canvas::redraw() {
    if (!isVisible())
        return;
    layOut();
    plot_->setBufferDevicePixelRatio(devicePixelRatioF());
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

/// The arrangement whose panels come closest to a pleasant shape.
int Canvas::columnsFor(QSizeF room) const {
    const int panels = count(figure_.panels);
    const auto sizeWith = [&](int columns) {
        const int rows = (panels + columns - 1) / columns;
        return std::min(room.width() / columns / 1.15, room.height() / rows);
    };
    int best = 1;
    for (int columns = 2; columns <= panels; ++columns)
        best = sizeWith(columns) > sizeWith(best) ? columns : best;
    // One row reads best, so it may cost a little size.
    if (panels > 0 && sizeWith(panels) > 0.8 * sizeWith(best))
        best = panels;
    return figure_.columns > 0 ? figure_.columns : best;
}

void Canvas::layOut() {
    const Theme& theme = figure_.theme;
    const auto scaled = [&](double pixels) { return static_cast<int>(std::lround(pixels * theme.scale)); };
    const QRectF inner = QRectF(rect()).adjusted(scaled(10), scaled(3), -scaled(10), -scaled(6));
    legendRect_ = {inner.topLeft(), QSizeF(inner.width(), legendHeight(figure_, inner.width()))};
    // In a very low pane the picture needs the room more.
    const double wantedRoom = captionHeight(figure_, inner.width());
    const double captionRoom = height() - wantedRoom < scaled(135) ? 0 : wantedRoom;
    captionRect_ = {inner.left(), inner.bottom() - captionRoom, inner.width(), captionRoom};

    plot_->setViewport(rect());
    plot_->setBackground(theme.paper());
    QCPLayoutGrid& grid = *plot_->plotLayout();
    const int panels = count(figure_.panels);
    const int columns = columnsFor({inner.width(), captionRect_.top() - legendRect_.bottom()});
    if (std::exchange(shape_, {panels, columns}) != shape_) {
        grid.clear();
        for (int i = 0; i < panels; ++i)
            grid.addElement(i / columns, i % columns, new QCPAxisRect(plot_));
    }

    // Panels on the same axes label only their outer edges, and keep the room for the pictures.
    const bool alike = std::ranges::all_of(figure_.panels, [&](const Panel& panel) {
        return panel.xName == figure_.panels[0].xName && panel.yName == figure_.panels[0].yName;
    });
    const bool anyAxes = std::ranges::any_of(figure_.panels, &Panel::showsAxes);
    const bool titled = panels > 0 && !figure_.panels[0].title.isEmpty();
    const bool wideLabels = std::ranges::any_of(figure_.panels, [](const Panel& panel) {
        const double magnitude = std::max(std::abs(panel.window.low[1]), std::abs(panel.window.high[1]));
        return panel.logarithmic || magnitude >= 1000 || panel.window.size(1) < std::max(0.3, magnitude / 20);
    });
    const int left = anyAxes ? scaled(wideLabels ? 58 : 44) : 0;
    const int below = anyAxes ? scaled(29) : 0;
    grid.setMargins({alike ? left : 0, static_cast<int>(legendRect_.bottom()), scaled(4),
                     height() - static_cast<int>(captionRect_.top()) + (alike ? below : 0)});
    const auto areaOf = [&](int i) { return static_cast<QCPAxisRect*>(grid.element(i / columns, i % columns)); };
    for (int i = 0; i < panels; ++i) {
        areaOf(i)->setAutoMargins(QCP::msNone);
        areaOf(i)->setMinimumSize(1, 1);
        areaOf(i)->setMargins(
            {scaled(4) + (alike ? 0 : left), scaled(titled ? 18 : 2), scaled(6), scaled(5) + (alike ? 0 : below)});
    }
    grid.update(QCPLayoutElement::upLayout);
    for (int i = 0; i < panels; ++i) {
        const QRect area = areaOf(i)->rect();
        styleAxis(*areaOf(i)->axis(QCPAxis::atBottom), figure_.panels[i], theme, area, !alike || i + columns >= panels);
        styleAxis(*areaOf(i)->axis(QCPAxis::atLeft), figure_.panels[i], theme, area, !alike || i % columns == 0);
    }
}

Viewport Canvas::viewport(int panel) const {
    if (shape_.first != count(figure_.panels))
        return {figure_.panels[panel].window, rect()};
    return {figure_.panels[panel].window,
            plot_->plotLayout()->element(panel / shape_.second, panel % shape_.second)->rect()};
}

QSizeF Canvas::panelSize() const {
    return figure_.panels.empty() ? QSizeF(size()) : viewport(0).rect.size();
}

std::optional<int> Canvas::panelAt(QPointF pixel) const {
    for (int i = 0; i < count(figure_.panels); ++i)
        if (viewport(i).rect.contains(pixel))
            return i;
    return std::nullopt;
}

void Canvas::paintContent(QPainter& painter, bool quick) const {
    const Theme& theme = figure_.theme;
    for (int i = 0; i < count(figure_.panels); ++i) {
        const Panel& panel = figure_.panels[i];
        const Viewport port = viewport(i);
        if (port.rect.isEmpty())
            continue;
        painter.save();
        painter.setClipRect(port.rect.toRect());
        paintMarks(painter, panel, port, theme, quick);
        painter.restore();
        painter.setPen(QPen(theme.rule(), theme.scale));
        painter.setBrush(Qt::NoBrush);
        if (panel.showsAxes)
            painter.drawRect(port.rect.adjusted(-0.5, -0.5, 0.5, 0.5));
        paintPanelText(painter, panel, port.rect, theme);
    }
    paintLegend(painter, figure_, legendRect_);
    if (!captionRect_.isEmpty())
        paintCaption(painter, figure_, captionRect_);
}

void Canvas::paintOverlay(QPainter& painter) const {
    const Theme& theme = figure_.theme;
    for (int i = 0; i < count(figure_.panels); ++i) {
        const Panel& panel = figure_.panels[i];
        if (panel.cursor == Cursor::None || (panel.cursor == Cursor::Step ? !step_ : !depthFraction_))
            continue;
        const Viewport port = viewport(i);
        const double x =
            port.toPixel({panel.cursor == Cursor::Step ? *step_ : *depthFraction_ * panel.depthExtent, 0}).x();
        if (x >= port.rect.left() && x <= port.rect.right())
            painter.fillRect(QRectF(x - theme.scale, port.rect.top(), 2 * theme.scale, port.rect.height()),
                             faded(theme.accent(), panel.cursor == Cursor::Step ? 0.9 : 0.35));
    }
    painter.setPen(QPen(faded(theme.ink(), 0.6), 1));
    painter.setBrush(Qt::NoBrush);
    if (brushOutline_)
        painter.drawEllipse(*brushOutline_);
    if (busy_ == Busy::No)
        return;
    if (busy_ == Busy::Outdated)
        painter.fillRect(rect(), faded(theme.paper(), 0.85));
    const QString words = QCoreApplication::translate("Canvas", "Working…");
    painter.setFont(theme.font(busy_ == Busy::Outdated ? 1.1 : 0.9, true));
    QRectF badge = QRectF(painter.fontMetrics().boundingRect(words)).adjusted(-10, -4, 10, 4);
    badge.moveCenter(QRectF(rect()).center());
    if (busy_ == Busy::Renewing)
        badge.moveTopRight({width() - 6.0, 2});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.desk());
    painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2);
    painter.setPen(theme.muted());
    painter.drawText(badge, Qt::AlignCenter, words);
}

void Canvas::paintAll(QPaintDevice& device, const std::vector<std::unique_ptr<Canvas>>& canvases, double scale) {
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    for (const auto& canvas : canvases) {
        painter.resetTransform();
        painter.scale(scale, scale);
        painter.translate(canvas->geometry().topLeft());
        canvas->plot_->toPainter(&painter, canvas->width(), canvas->height());
    }
}

} // namespace odescope
