#include "ui/figures/views/field_layers.h"

#include "core/analysis/contours.h"

namespace odescope::views {
namespace {

constexpr int latticePoints = 1100;

/// Rates are shown per unit of the user's time, or of depth.
double timeUnit(const Sketch& sketch) {
    return sketch.encoding().time.scaleOf(0);
}

bool canAnalyse(const Sketch& sketch) {
    if (sketch.analysis.settings().stateSize() <= mostAnalysedEntries)
        return true;
    sketch.figure.footnote =
        Sketch::tr("The Jacobian is analysed only for up to %1 dimensions.").arg(mostAnalysedEntries);
    return false;
}

void addDeformation(const Sketch& sketch, const PlaneField& field, std::span<const float> anchor, bool divergence) {
    const int points = static_cast<int>(2 * latticePoints * std::min(sketch.stage.detail, 8.0)) / count(anchor);
    const Lattice lattice = sketch.cover(field.plane, anchor, points);
    const std::vector<Deformation> rates = deformations(sketch.analysis.field(), field.slice, lattice.points);
    const Grid<float> values =
        lattice.shaped([&](int i) { return (divergence ? rates[i].divergence : rates[i].stretch) / timeUnit(sketch); });
    double largest = 1e-9;
    for (const float value : values.values())
        largest = std::fmax(largest, std::abs(value));
    const QColor paper = sketch.theme.paper();
    const ColourMap twoWays{
        {mixed(paper, sketch.theme.good(), 0.55), paper, mixed(paper, sketch.theme.classColour(3), 0.65)}};
    sketch.addMap(lattice.box, values,
                  {divergence ? Sketch::tr("divergence") : Sketch::tr("stretching"), twoWays, -largest, largest});
}

QString textOf(std::complex<double> value) {
    return value.imag() == 0 ? brief(value.real())
                             : QStringLiteral("%1 ± %2i").arg(brief(value.real()), brief(value.imag()));
}

Marker markerOf(PointKind kind) {
    switch (kind) {
    case PointKind::StableNode:
    case PointKind::StableSpiral:
        return Marker::Disc;
    case PointKind::UnstableNode:
    case PointKind::UnstableSpiral:
        return Marker::Ring;
    case PointKind::Saddle:
        return Marker::Cross;
    case PointKind::Centre:
    case PointKind::Degenerate:
        break;
    }
    return Marker::Diamond;
}

} // namespace

PlaneField sampleField(const Sketch& sketch, const Plane& plane, const FieldSlice& slice,
                       std::span<const float> anchor) {
    const Lattice lattice =
        sketch.cover(plane, anchor, static_cast<int>(latticePoints * std::min(sketch.stage.detail, 60.0)));
    const Grid<float> slopes = sketch.analysis.field().slopes(lattice.points, slice.depth, slice.control);
    const auto along = [&](const Axis& axis) {
        return lattice.shaped([&](int i) { return axis.of(slopes.row(i)) - axis.offset; });
    };
    return {plane, slice, lattice, along(plane.axes[0]), along(plane.axes[1])};
}

void addBackdrop(const Sketch& sketch, const PlaneField& field, bool showsSpeed) {
    const bool divergence = sketch.options.shows(Layer::Divergence);
    if ((divergence || sketch.options.shows(Layer::Stretch)) && canAnalyse(sketch)) {
        addDeformation(sketch, field, field.lattice.points.row(0), divergence);
        return;
    }
    if (!showsSpeed)
        return;
    Grid<float> speed = field.dx;
    double fastest = 1e-6;
    for (size_t i = 0; i < speed.values().size(); ++i) {
        speed.values()[i] =
            std::sqrt(field.dx.values()[i] * field.dx.values()[i] + field.dy.values()[i] * field.dy.values()[i]);
        fastest = std::fmax(fastest, std::min(speed.values()[i], 1e30F));
    }
    sketch.addMap(field.lattice.box, std::move(speed), {Sketch::tr("speed"), sketch.theme.backdropMap(), 0, fastest});
}

std::vector<Polyline> streamlinesOf(const Sketch& sketch, const PlaneField& field) {
    return streamlines(field.dx, field.dy, field.lattice.box, sketch.size, 26 * std::sqrt(sketch.theme.scale));
}

void addNullclines(const Sketch& sketch, const PlaneField& field) {
    for (int axis = 0; axis < 2 && sketch.options.shows(Layer::Nullclines); ++axis) {
        const Lines lines{QStringLiteral("%1′ = 0").arg(field.plane.names[axis]), sketch.theme.classColour(2 + axis),
                          zeroContours(axis == 0 ? field.dx : field.dy, field.lattice.box), 2, axis == 1};
        sketch.addLegend(
            {lines.name, lines.colour, lines.dashed ? LegendEntry::Kind::Dashes : LegendEntry::Kind::Line});
        sketch.add(lines);
    }
}

void addFixedPoints(const Sketch& sketch, const FieldSlice& slice,
                    const std::function<Point(std::span<const float>)>& placeOf) {
    if (!sketch.options.shows(Layer::FixedPoints) || !canAnalyse(sketch))
        return;
    const QColor colour = sketch.theme.alert();
    for (const FixedPoint& point : fixedPoints(sketch.analysis.field(), slice, sketch.analysis.visitedStates(false),
                                               sketch.stage.atRest ? 256 : 48)) {
        QStringList values;
        for (const std::complex<double> value : point.eigenvalues)
            if (value.imag() >= 0)
                values << textOf(value / timeUnit(sketch));
        const QString kind = text(nameOf(point.kind));
        sketch.add(
            Dots{(point.visited ? Sketch::tr("%1, eigenvalues %2") : Sketch::tr("%1 far from the data, eigenvalues %2"))
                     .arg(kind, values.mid(0, 6).join(QStringLiteral(", "))),
                 {{placeOf(point.state), colour.rgb(), markerOf(point.kind)}},
                 6});
        sketch.addLegend({kind, colour, LegendEntry::Kind::Dot, markerOf(point.kind)});
    }
}

} // namespace odescope::views
