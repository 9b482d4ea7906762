#include "ui/figures/mark_painter.h"

#include <QPaintEngine>

#include <cmath>
#include <map>

namespace odescope {
namespace {

/// The part of the segment that lies in the rectangle, after Liang and Barsky.
std::optional<QLineF> clipped(QPointF from, QPointF to, const QRectF& rect) {
    const QPointF along = to - from;
    if (!std::isfinite(along.x() + along.y()))
        return std::nullopt;
    double enter = 0;
    double leave = 1;
    for (const auto& [towards, room] :
         {std::pair(-along.x(), from.x() - rect.left()), std::pair(along.x(), rect.right() - from.x()),
          std::pair(-along.y(), from.y() - rect.top()), std::pair(along.y(), rect.bottom() - from.y())}) {
        if (towards == 0 && room < 0)
            return std::nullopt;
        if (towards < 0)
            enter = std::max(enter, room / towards);
        else if (towards > 0)
            leave = std::min(leave, room / towards);
    }
    if (enter > leave)
        return std::nullopt;
    return QLineF(enter == 0 ? from : from + enter * along, leave == 1 ? to : from + leave * along);
}

class MarkPainter {
public:
    MarkPainter(QPainter& painter, const Viewport& viewport, const Theme& theme, bool quick)
        : painter_(painter), viewport_(viewport), theme_(theme), quick_(quick) {}

    void operator()(const HeatMap& map) const {
        // Lattice points are the centres of the image's pixels, so half a pixel lies beyond the box on each side.
        const QRectF target(viewport_.toPixel({map.box.low[0], map.box.high[1]}),
                            viewport_.toPixel({map.box.high[0], map.box.low[1]}));
        const double beyond = map.tiles ? 0 : 0.5;
        const QRectF source = QRectF(map.image.rect()).adjusted(beyond, beyond, -beyond, -beyond);
        if (painter_.paintEngine()->type() == QPaintEngine::Raster) {
            painter_.setRenderHint(QPainter::SmoothPixmapTransform, map.smooth);
            painter_.setRenderHint(QPainter::Antialiasing, false);
            painter_.drawImage(target, map.image, source);
            painter_.setRenderHint(QPainter::Antialiasing);
            return;
        }
        // Viewers of vector files scale images each in their own way, so the file gets one that is large enough.
        QImage large(map.image.size() * std::clamp(1200 / map.image.width(), 1, map.smooth ? 8 : 24),
                     QImage::Format_RGB32);
        large.fill(theme_.paper());
        QPainter scaler(&large);
        scaler.setRenderHint(QPainter::SmoothPixmapTransform, map.smooth);
        scaler.drawImage(QRectF(large.rect()), map.image, source);
        scaler.end();
        painter_.drawImage(target, large);
    }

    void operator()(const Lines& lines) const {
        const double width = lines.width * theme_.scale;
        QPen pen(lines.colour, width, Qt::SolidLine, Qt::FlatCap, quick_ ? Qt::BevelJoin : Qt::RoundJoin);
        if (lines.dashed)
            pen.setDashPattern({4, 2.5});
        painter_.setPen(pen);
        painter_.setBrush(Qt::NoBrush);
        QPolygonF run;
        const auto flush = [&] {
            if (run.size() > 1)
                painter_.drawPolyline(run);
            if (lines.arrows)
                paintArrows(run);
            run.clear();
        };
        for (const Polyline& path : lines.paths) {
            for (size_t i = 1; i < path.size(); ++i) {
                const auto segment =
                    clipped(viewport_.toPixel(path[i - 1]), viewport_.toPixel(path[i]), viewport_.rect);
                if (!run.empty() && (!segment || segment->p1() != run.back()))
                    flush();
                if (segment && run.empty())
                    run << segment->p1();
                if (segment)
                    run << segment->p2();
            }
            flush();
        }
    }

    void operator()(const Dots& dots) const {
        const double radius = dots.radius * theme_.scale;
        const double ratio = painter_.device()->devicePixelRatioF();
        const QRectF inside = viewport_.rect.adjusted(radius / 2, radius / 2, -radius / 2, -radius / 2);
        std::map<std::pair<QRgb, Marker>, QImage> stamps;
        const int side = 2 * static_cast<int>(std::ceil((1.5 * radius + 2) * ratio));
        for (const Dots::Dot& dot : dots.dots) {
            const QPointF at = viewport_.toPixel(dot.at);
            if (!std::isfinite(at.x() + at.y()) || !inside.contains(at))
                continue;
            if (!quick_) {
                paintMarker(painter_, at, radius, dot.colour, dot.marker, theme_);
                continue;
            }
            QImage& stamp = stamps[{dot.colour, dot.marker}];
            const QPointF centre = QPointF(side, side) / (2 * ratio);
            if (stamp.isNull()) {
                stamp = QImage(side, side, QImage::Format_ARGB32_Premultiplied);
                stamp.setDevicePixelRatio(ratio);
                stamp.fill(Qt::transparent);
                QPainter stamper(&stamp);
                stamper.setRenderHint(QPainter::Antialiasing);
                paintMarker(stamper, centre, radius, dot.colour, dot.marker, theme_);
            }
            painter_.drawImage(QPointF(((at - centre) * ratio).toPoint()) / ratio, stamp);
        }
    }

    void operator()(const Patches& patches) const {
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(patches.colour);
        for (const Polyline& outline : patches.outlines) {
            QPolygonF polygon;
            for (const Point& point : outline)
                polygon << viewport_.toPixel(point);
            painter_.drawPolygon(viewport_.rect.contains(polygon.boundingRect()) ? polygon
                                                                                 : polygon.intersected(viewport_.rect));
        }
    }

    void operator()(const Label& label) const {
        const QPointF at = viewport_.toPixel(label.at);
        if (!viewport_.rect.contains(at))
            return;
        painter_.save();
        painter_.translate(at);
        painter_.rotate(-label.angle);
        painter_.setFont(theme_.font(label.size));
        const QFontMetricsF metrics(painter_.font());
        const QString words = label.room > 0 ? metrics.elidedText(label.text, Qt::ElideRight, label.room) : label.text;
        const QSizeF room = viewport_.rect.size();
        const QRectF place(QPointF(label.endsThere ? -room.width() : -room.width() / 2, -room.height() / 2), room);
        const int flags = Qt::AlignVCenter | (label.endsThere ? Qt::AlignRight : Qt::AlignHCenter) | Qt::TextWordWrap;

        painter_.setPen(label.colour.isValid() ? label.colour : theme_.ink());
        painter_.drawText(place, flags, words);
        painter_.restore();
    }

private:
    void paintArrows(const QPolygonF& run) const {
        constexpr qsizetype every = 22;
        const double length = 5 * theme_.scale;
        for (qsizetype i = std::min(run.size(), every) / 2; i > 0 && i + 1 < run.size(); i += every) {
            const QLineF direction = QLineF(run[i - 1], run[i + 1]).unitVector();
            const QPointF back = run[i] - length * QPointF(direction.dx(), direction.dy());
            const QPointF across = 0.55 * length * QPointF(-direction.dy(), direction.dx());
            const std::array head{back + across, run[i], back - across};
            if (viewport_.rect.contains(head[0]) && viewport_.rect.contains(head[2]))
                painter_.drawPolyline(head.data(), 3);
        }
    }

    QPainter& painter_;
    const Viewport& viewport_;
    const Theme& theme_;
    bool quick_;
};

} // namespace

void paintMarker(QPainter& painter, QPointF centre, double radius, const QColor& colour, Marker marker,
                 const Theme& theme) {
    const double line = std::max(0.8, radius / 2.6);
    const QPointF right(radius, 0);
    const QPointF up(0, -radius);
    const auto circle = [&](double size, const QPen& pen, const QBrush& brush) {
        painter.setPen(pen);
        painter.setBrush(brush);
        painter.drawEllipse(centre, size, size);
    };
    switch (marker) {
    case Marker::Disc:
        // A pale rim parts large dots that overlap; it would wash small ones out.
        circle(radius,
               radius < 2.8 * theme.scale ? QPen(Qt::NoPen)
                                          : QPen(mixed(colour, theme.paper(), 0.55), 0.6 * theme.scale),
               colour);
        break;
    case Marker::Ring:
        circle(radius - line / 2, QPen(colour, line), theme.paper());
        break;
    case Marker::Cross:
        painter.setPen(QPen(colour, line * 1.2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(centre - right - up, centre + right + up);
        painter.drawLine(centre - right + up, centre + right - up);
        break;
    case Marker::Diamond:
        painter.setPen(QPen(colour, line * 0.9));
        painter.setBrush(theme.paper());
        painter.drawPolygon(QPolygonF{centre + right, centre + up, centre - right, centre - up});
        break;
    case Marker::Probe:
        circle(radius + line / 2, QPen(theme.paper(), line), theme.paper());
        circle(radius, QPen(colour, line * 0.8), Qt::NoBrush);
        circle(radius / 2.5, Qt::NoPen, colour);
        break;
    }
}

void paintMarks(QPainter& painter, const Panel& panel, const Viewport& viewport, const Theme& theme, bool quick) {
    painter.setRenderHint(QPainter::Antialiasing);
    const MarkPainter paint(painter, viewport, theme, quick);
    for (const Mark& mark : panel.marks)
        std::visit(paint, mark);
}

} // namespace odescope
