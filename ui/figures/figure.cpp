#include "ui/figures/figure.h"

#include <cmath>

namespace odescope {

QString seriesName(const Figure& figure, const QString& name, QRgb colour) {
    for (const LegendEntry& entry : figure.legend)
        if (entry.colour.rgb() == (colour | 0xff000000) && entry.kind == LegendEntry::Kind::Dot &&
            entry.marker == Marker::Disc && entry.text != name)
            return name + QStringLiteral(": ") + entry.text;
    return name;
}

QString brief(double value) {
    if (std::isnan(value))
        return QStringLiteral("–");
    const bool whole = std::abs(value) >= 100 && std::abs(value) < 1e6;
    QString digits = QString::number(value + 0.0, whole ? 'f' : 'g', whole ? 0 : 3);
    return digits.replace(QStringLiteral("e-0"), QStringLiteral("e-")).replace(u'-', u'−');
}

QString percent(double fraction) {
    return std::isnan(fraction) ? brief(fraction) : QStringLiteral("%1\u00a0%").arg(100 * fraction, 0, 'f', 1);
}

} // namespace odescope
