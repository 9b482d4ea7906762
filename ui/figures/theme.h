#pragma once

#include <QColor>
#include <QFont>

#include <vector>

namespace odescope {

/// Colours at even steps from the lowest value to the highest.
struct ColourMap {
    std::vector<QColor> stops;
    /// Clamps; NaN is transparent.
    QRgb at(double fraction) const;
};

/// The one palette of the window and of exported figures.
struct Theme {
    bool dark = false;
    /// The size of type and lines, relative to the usual.
    double scale = 1;

    QColor paper() const { return dark ? QColor(0x1b1e24) : QColor(0xffffff); }
    QColor desk() const { return dark ? QColor(0x121418) : QColor(0xf0f2f5); }
    QColor ink() const { return dark ? QColor(0xe8eaee) : QColor(0x1d232b); }
    QColor muted() const { return dark ? QColor(0xa0a8b5) : QColor(0x5b6573); }
    QColor rule() const { return dark ? QColor(0x363c47) : QColor(0xd5dae1); }
    QColor accent() const { return dark ? QColor(0x4c9ff0) : QColor(0x1668c4); }
    QColor alert() const { return dark ? QColor(0xff7070) : QColor(0xc81e1e); }
    QColor good() const { return dark ? QColor(0x3fcf9c) : QColor(0x007a58); }

    /// Safe for the common kinds of colour blindness; they repeat after ten.
    QColor classColour(int index) const;
    /// Apart from the first classes, so that a run is not mistaken for one.
    QColor runColour(int index) const;
    /// Perceptually uniform, for values that are read off a colour bar.
    static const ColourMap& valueMap();
    /// Fades into the paper, for values that lie behind other marks.
    ColourMap backdropMap() const;
    QFont font(double relativeSize = 1, bool bold = false) const;

    bool operator==(const Theme&) const = default;
};

QColor mixed(const QColor& from, const QColor& to, double share);
QColor faded(QColor colour, double opacity);

} // namespace odescope
