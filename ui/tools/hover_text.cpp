#include "ui/tools/hover_text.h"

#include "core/analysis/contours.h"

#include <cmath>

namespace odescope {

QString hoverText(const Figure& figure, const Panel& panel, const Viewport& viewport, QPointF pixel) {
    Point at = viewport.toData(pixel);
    QString name;
    double nearest = 8;
    const auto consider = [&](const QString& candidate, Point point) {
        if (const double distance = QLineF(viewport.toPixel(point), pixel).length(); distance <= nearest) {
            nearest = distance;
            name = candidate;
            at = point;
        }
    };
    for (const Mark& mark : panel.marks) {
        if (const auto* const dots = std::get_if<Dots>(&mark))
            for (const Dots::Dot& dot : dots->dots)
                consider(seriesName(figure, dots->name, dot.colour), dot.at);
        if (const auto* const lines = std::get_if<Lines>(&mark); lines && !lines->arrows)
            for (const Polyline& path : lines->paths)
                for (const Point& point : path)
                    consider(lines->name, point);
    }
    if (!panel.showsAxes)
        return name;

    const auto entry = [](const QString& what, double value) {
        return QStringLiteral("%1 = %2").arg(what, QString::number(value, 'g', 5));
    };
    QStringList lines{name, entry(panel.xName, at[0]),
                      entry(panel.yName, panel.logarithmic ? std::pow(10, at[1]) : at[1])};
    for (const Mark& mark : panel.marks)
        if (const auto* const map = std::get_if<HeatMap>(&mark)) {
            const auto fraction = [&](int axis, int points) {
                const double exact = (at[axis] - map->box.low[axis]) / map->box.size(axis);
                return map->smooth ? exact : std::round(exact * (points - 1)) / (points - 1);
            };
            lines << entry(map->name,
                           sampleAt(map->values, fraction(0, map->values.columns()), fraction(1, map->values.rows())));
        }
    lines.removeAll(QString());
    return lines.join(u'\n');
}

} // namespace odescope
