#pragma once

#include "core/analysis/plane.h"
#include "core/io/common/words.h"
#include "ui/figures/theme.h"

#include <QImage>

#include <functional>
#include <optional>
#include <variant>

/// A figure is plain data: marks in the coordinates of their panel. Workers compose it, and one painter draws it for
/// the screen and for files.
namespace odescope {

struct Probe;

/// Values on a lattice that spans the box, with their colours. Row 0 is at the bottom.
struct HeatMap {
    QString name;
    Box box;
    Grid<float> values;
    QImage image;
    bool smooth = true;
    /// The values fill cells that tile the box, as the pixels of an image do.
    bool tiles = false;
    /// Of the columns from the left and the rows from the top, if both stand for classes.
    QStringList classes = {};

    /// Where a value lies.
    Point at(int row, int column) const {
        const auto share = [&](int index, int size) { return tiles ? (index + 0.5) / size : index / (size - 1.0); };
        return box.at(share(column, values.columns()), share(row, values.rows()));
    }
};

struct Lines {
    QString name;
    QColor colour;
    std::vector<Polyline> paths;
    double width = 1;
    bool dashed = false;
    bool arrows = false;
};

enum class Marker { Disc, Ring, Cross, Diamond, Probe };

struct Dots {
    struct Dot {
        Point at;
        QRgb colour;
        Marker marker = Marker::Disc;
    };
    QString name;
    std::vector<Dot> dots;
    double radius = 3;
};

struct Patches {
    QString name;
    QColor colour;
    std::vector<Polyline> outlines;
};

struct Label {
    QString text;
    Point at;
    QColor colour = {}; ///< the ink, if not valid
    double size = 1;
    /// In pixels. If set, the text is one line, and is shortened to fit.
    double room = 0;
    /// Whether it ends at its point, and is not centred on it.
    bool endsThere = false;
    double angle = 0; ///< in degrees, anticlockwise
};

using Mark = std::variant<HeatMap, Lines, Dots, Patches, Label>;

/// What the mouse does in a panel, beside panning and zooming.
enum class PanelRole { Plain, Input, Rotating, Timeline };
/// What a vertical line marks.
enum class Cursor { None, Depth, Step };

struct Panel {
    QString title;
    QColor titleColour;
    QString note;   ///< in the top left corner
    QString notice; ///< in the centre: why there is nothing to see
    QString xName;
    QString yName;
    Box window{{0, 0}, {1, 1}};
    bool showsAxes = true;
    bool logarithmic = false;   ///< y is stored as its logarithm to base ten
    bool ticksFromZero = false; ///< y has no values below zero, though the window may reach there
    int group = 0;              ///< panels of a group pan and zoom together
    PanelRole role = PanelRole::Plain;
    bool takesPen = false; ///< it shows the plane in which motions are drawn
    Cursor cursor = Cursor::None;
    double depthExtent = 1;
    std::vector<Mark> marks;

    std::optional<Point> probe;
    /// The probe for a point of an input panel. If the flag is set, a row that is near is taken.
    std::function<Probe(Point, bool)> probeAt;
};

struct LegendEntry {
    enum class Kind { Dot, Line, Dashes };
    QString text;
    QColor colour;
    Kind kind = Kind::Dot;
    Marker marker = Marker::Disc;
};

struct ColourBar {
    QString name;
    ColourMap map;
    double low = 0;
    double high = 1;

    QRgb colourOf(double value) const { return map.at(high > low ? (value - low) / (high - low) : value * 0 + 0.5); }
};

struct Figure {
    std::vector<Panel> panels;
    int columns = 0; ///< 0 lets the shape of the canvas decide
    QString caption;
    QString footnote; ///< the composer adds it to the caption
    std::vector<LegendEntry> legend;
    std::optional<ColourBar> colourBar;
    Theme theme;
};

/// The name of a mark, with the class that its colour stands for in the legend.
QString seriesName(const Figure& figure, const QString& name, QRgb colour);

inline QString text(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

inline QString text(const Message& message) {
    return text(inWords(message));
}

/// With three significant digits and a true minus sign; a dash for NaN.
QString brief(double value);
QString percent(double fraction);

} // namespace odescope
