#include "ui/figures/lettering.h"

#include "ui/figures/mark_painter.h"

#include <QFontMetricsF>

namespace odescope {
namespace {

constexpr double smallType = 0.92;
constexpr int wrapped = Qt::AlignLeft | Qt::AlignTop | Qt::TextWordWrap;

/// Sets items in lines, like words. Without a painter it only measures.
class LegendSetter {
public:
    LegendSetter(const Figure& figure, const QRectF& rect, QPainter* painter)
        : theme_(figure.theme), metrics_(theme_.font(smallType)), rect_(rect), painter_(painter), at_(rect.topLeft()),
          unit_(metrics_.height()) {
        if (painter_)
            painter_->setFont(theme_.font(smallType));
        for (const LegendEntry& entry : figure.legend)
            set(entry);
        if (figure.colourBar)
            set(*figure.colourBar);
    }

    double height() const { return at_ == rect_.topLeft() ? 0 : at_.y() - rect_.top() + 1.25 * unit_; }

private:
    QRectF take(double width) {
        const QRectF place(at_, QSizeF(width, unit_));
        at_.rx() += width;
        return place;
    }
    void makeRoom(double width) {
        if (at_.x() > rect_.left() && at_.x() + width > rect_.right())
            at_ = {rect_.left(), at_.y() + 1.15 * unit_};
    }
    void write(const QString& words, double width, Qt::Alignment alignment = Qt::AlignLeft) {
        const QRectF place = take(width);
        if (!painter_)
            return;
        painter_->setPen(theme_.muted());
        painter_->drawText(
            place, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip, words);
    }

    void set(const LegendEntry& entry) {
        const QString words = metrics_.elidedText(entry.text, Qt::ElideRight, 13 * unit_);
        const bool dot = entry.kind == LegendEntry::Kind::Dot;
        const double swatch = (dot ? 0.9 : 1.5) * unit_;
        makeRoom(swatch + metrics_.horizontalAdvance(words));
        const QRectF place = take(swatch);
        const QPointF start(place.left(), place.center().y());
        if (painter_ && dot) {
            paintMarker(*painter_, start + QPointF(0.3 * unit_, 0), (entry.marker == Marker::Cross ? 0.2 : 0.3) * unit_,
                        entry.colour, entry.marker, theme_);
        } else if (painter_) {
            painter_->setPen(QPen(entry.colour, 1.8 * theme_.scale,
                                  entry.kind == LegendEntry::Kind::Dashes ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
            painter_->drawLine(start, start + QPointF(1.25 * unit_, 0));
        }
        write(words, metrics_.horizontalAdvance(words) + 0.8 * unit_);
    }

    void set(const ColourBar& bar) {
        const QString name =
            metrics_.elidedText(bar.name, Qt::ElideRight, 8 * unit_) + QStringLiteral("  ") + brief(bar.low);
        // The upper end has a fixed width, so that the legend keeps its lines while the number changes.
        const double nameWidth = metrics_.horizontalAdvance(name) + 0.3 * unit_;
        makeRoom(nameWidth + 6.5 * unit_);
        write(name, nameWidth);
        const QRectF place = take(3.8 * unit_).adjusted(0, 0.2 * unit_, -0.3 * unit_, -0.2 * unit_);
        if (painter_) {
            QLinearGradient gradient(place.topLeft(), place.topRight());
            for (int i = 0; i < count(bar.map.stops); ++i)
                gradient.setColorAt(i / (count(bar.map.stops) - 1.0), bar.map.stops[i]);
            painter_->setPen(QPen(theme_.rule(), 1));
            painter_->setBrush(gradient);
            painter_->drawRect(place);
        }
        write(brief(bar.high), 2.7 * unit_);
    }

    const Theme& theme_;
    QFontMetricsF metrics_;
    QRectF rect_;
    QPainter* painter_;
    QPointF at_;
    double unit_;
};

void paintOnCard(QPainter& painter, const QRectF& room, int flags, const QString& words, const Theme& theme) {
    const double pad = 4 * theme.scale;
    const QRectF inner = room.adjusted(2 * pad, 1.5 * pad, -2 * pad, -1.5 * pad);
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(theme.paper(), 0.85));
    painter.drawRoundedRect(
        QFontMetricsF(painter.font()).boundingRect(inner, flags, words).adjusted(-pad, -pad / 2, pad, pad / 2), pad,
        pad);
    painter.setPen(theme.ink());
    painter.drawText(inner, flags, words);
}

} // namespace

double legendHeight(const Figure& figure, double width) {
    return LegendSetter(figure, {0, 0, width, 0}, nullptr).height();
}

void paintLegend(QPainter& painter, const Figure& figure, const QRectF& rect) {
    const LegendSetter setter(figure, rect, &painter);
}

double captionHeight(const Figure& figure, double width) {
    if (figure.caption.isEmpty())
        return 0;
    return QFontMetricsF(figure.theme.font(smallType))
        .boundingRect({0, 0, width, 1e4}, wrapped, figure.caption)
        .height();
}

void paintCaption(QPainter& painter, const Figure& figure, const QRectF& rect) {
    painter.setFont(figure.theme.font(smallType));
    painter.setPen(figure.theme.muted());
    painter.drawText(rect, wrapped | Qt::TextDontClip, figure.caption);
}

void paintPanelText(QPainter& painter, const Panel& panel, const QRectF& rect, const Theme& theme) {
    if (!panel.title.isEmpty()) {
        painter.setFont(theme.font(1, true));
        painter.setPen(panel.titleColour);
        painter.drawText(rect.topLeft() - QPointF(0, 4 * theme.scale),
                         painter.fontMetrics().elidedText(panel.title, Qt::ElideRight, static_cast<int>(rect.width())));
    }
    painter.setFont(theme.font(smallType));
    // A passing remark is left out where it would cover the picture.
    const QSize noteSize = painter.fontMetrics().size(0, panel.note);
    if (!panel.note.isEmpty() &&
        (panel.note.contains(u'\n') ||
         (noteSize.width() + 14 * theme.scale < rect.width() && 4 * noteSize.height() < rect.height() &&
          9 * noteSize.width() * noteSize.height() < rect.width() * rect.height())))
        paintOnCard(painter, rect, wrapped, panel.note, theme);
    painter.setFont(theme.font(1.08));
    if (!panel.notice.isEmpty())
        paintOnCard(painter, rect, Qt::AlignCenter | Qt::TextWordWrap, panel.notice, theme);
}

} // namespace odescope
