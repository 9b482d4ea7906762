#include "ui/figures/theme.h"

#include <array>
#include <cmath>

namespace odescope {
namespace {

QRgb blend(QRgb a, QRgb b, double share) {
    const auto channel = [&](int from, int to) { return qRound(from + share * (to - from)); };
    return qRgb(channel(qRed(a), qRed(b)), channel(qGreen(a), qGreen(b)), channel(qBlue(a), qBlue(b)));
}

} // namespace

QColor mixed(const QColor& from, const QColor& to, double share) {
    return blend(from.rgb(), to.rgb(), share);
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QRgb ColourMap::at(double fraction) const {
    if (std::isnan(fraction))
        return 0;
    const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const size_t index = std::min(static_cast<size_t>(position), stops.size() - 2);
    return blend(stops[index].rgb(), stops[index + 1].rgb(), position - static_cast<double>(index));
}

QColor Theme::classColour(int index) const {
    // Okabe and Ito's colours, and three more.
    constexpr std::array<QRgb, 10> colours{0x1274c4, 0xee8a12, 0x009e73, 0xcc6fa7, 0x5cc2ee,
                                           0xc2410c, 0xc9b800, 0x7048b6, 0x85593a, 0x808890};
    const QColor colour(colours[index % colours.size()]);
    return dark ? mixed(colour, Qt::white, 0.16) : colour;
}

QColor Theme::runColour(int index) const {
    constexpr std::array classes{7, 2, 5, 3, 4, 6, 8, 0, 1, 9};
    return classColour(classes[index % classes.size()]);
}

const ColourMap& Theme::valueMap() {
    // Viridis, by Smith and van der Walt.
    static const ColourMap map{{QColor(0x440154), QColor(0x472d7b), QColor(0x3b528b), QColor(0x2c728e),
                                QColor(0x21918c), QColor(0x28ae80), QColor(0x5ec962), QColor(0xaddc30),
                                QColor(0xfde725)}};
    return map;
}

ColourMap Theme::backdropMap() const {
    return {{paper(), dark ? QColor(0x46436b) : QColor(0xc3c2dc)}};
}

QFont Theme::font(double relativeSize, bool bold) const {
    QFont font(QStringList{QStringLiteral("Inter"), QStringLiteral("DejaVu Sans"), QStringLiteral("sans-serif")});
    font.setPixelSize(std::max(1, static_cast<int>(std::lround(12 * scale * relativeSize))));
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    return font;
}

} // namespace odescope
