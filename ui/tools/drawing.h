#pragma once

#include "core/analysis/plane.h"
#include "core/base/random.h"
#include "ui/document/setup.h"

/// What the drawing tools do to a setup. Positions and radii are in the user's units.
namespace odescope {

enum class ToolKind { Spray, Pen, Eraser, Probe };

struct Tool {
    ToolKind kind = ToolKind::Spray;
    int label = 0;      ///< the class that the spray paints; one past the last adds a class
    double radius = 16; ///< in pixels
};

/// Why the tool cannot be used on this setup; empty if it can.
QString toolObjection(ToolKind kind, const Setup& setup);

/// One press, drag and release of a drawing tool.
class Stroke {
public:
    Stroke(const Tool& tool, Setup start, std::uint64_t seed);

    QString label() const;
    /// The setup after the pointer has moved on to `to`, or stayed there.
    /// `time` is that of a motion since the press, in the units of its series.
    Setup reach(const Setup& setup, Point to, Point radius, double time = 0);

private:
    void spray(Dataset& dataset, Point at, Point radius);
    Setup drawFunction(const Setup& setup, Point from, Point to, double pitch) const;
    Setup drawMotion(const Setup& setup, Point to, double time) const;
    Setup drawCurve(const Setup& setup, Point radius) const;

    Tool tool_;
    Setup start_;
    Random random_;
    double startTime_;
    Polyline trail_;
};

} // namespace odescope
