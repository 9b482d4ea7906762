#pragma once

#include "ui/figures/figure.h"
#include "ui/figures/stage.h"
#include "ui/figures/view_options.h"

#include <QCoreApplication>

namespace odescope {

/// The smallest box around the finite points added.
class Bounds {
public:
    void add(Point point);
    void add(const std::vector<Polyline>& lines);
    bool empty() const { return !box_; }
    /// Never without area.
    Box box() const;

private:
    std::optional<Box> box_;
};

/// Lets a pane's window follow its data smoothly, and links the panels of a comparison.
class Framing {
public:
    /// Notes what a panel would like to show, and returns what all panels show this time.
    Box frame(const Box& wanted);
    /// Moves towards all that was wanted; false once it rests.
    bool advance(bool atOnce);
    /// The inputs on the axes. The first panel chooses them for all, and anew only for other columns or `atRest`, so
    /// that they do not flicker in training.
    std::array<int, 2> keptAxes(const Names& columns, bool atRest, FunctionRef<std::array<int, 2>()> choose);

private:
    std::optional<Box> shown_;
    Bounds wanted_;
    bool moving_ = false;
    Names columns_;
    std::array<int, 2> axes_{};
    bool choseAxes_ = false;
};

/// Two named coordinates on the inputs or on the state.
struct Plane {
    std::array<Axis, 2> axes;
    std::array<QString, 2> names;

    Point of(std::span<const float> point) const { return {axes[0].of(point), axes[1].of(point)}; }
    /// Whether the units are alike enough for circles to be drawn round.
    bool isotropic() const { return axes[0].scale < 3 * axes[1].scale && axes[1].scale < 3 * axes[0].scale; }
};

/// Points of the inputs or the state that cover a panel.
struct Lattice {
    Box box;
    int columns;
    Grid<float> points;

    int rows() const { return points.rows() / columns; }
    /// A value for each point, in the lattice's shape.
    template <class Value>
    Grid<float> shaped(const Value& valueAt) const {
        Grid<float> values(rows(), columns);
        for (int i = 0; i < points.rows(); ++i)
            values.values()[i] = static_cast<float>(valueAt(i));
        return values;
    }
};

/// One view of one subject while it is being composed, with the steps that views have in common.
class Sketch {
    Q_DECLARE_TR_FUNCTIONS(Sketch)

public:
    const Stage& stage;
    const Theme& theme;
    const ViewOptions& options;
    ModelAnalysis& analysis;
    Framing& framing;
    Figure& figure;
    Panel& panel;
    Point size; ///< of the panel, in pixels
    double depthFraction;
    int part = 0; ///< which of the subject's panels this is, where it has several

    double depth() const { return depthFraction * analysis.extent(); }
    const Paths& probe() const { return analysis.probe(stage.probe); }
    const Encoding& encoding() const { return analysis.model().encoding; }
    bool ofImages() const { return analysis.settings().takesImages(); }
    QString className(int label) const { return text(encoding().names.classes[label]); }
    /// Whether the classes have densities of their own.
    bool conditional() const { return analysis.settings().dataControl || !analysis.settings().base.means.empty(); }

    /// Sets the panel's axes, and its window: around `bounds`, unless the user has fixed it.
    void frame(const Bounds& bounds, const QString& xName, const QString& yName, bool equalAspect = false) const;
    /// For views that lay out their own parts: no axes, and coordinates that are pixels from the bottom left.
    void framePixels() const;
    /// The two of so many entries that the user has put on the axes, or else the first ones.
    std::array<int, 2> chosenAxes(int entries) const;
    /// With one input, only the first axis has a meaning.
    Plane inputPlane() const;
    Plane statePlane() const;
    /// About `points` points over the panel's window, or along it if `plane` has one axis.
    Lattice cover(const Plane& plane, std::span<const float> anchor, int points) const;
    /// The lattice's inputs solved, for the class `label` if the model is a conditional density.
    const Outcome& solve(const Lattice& lattice, int label, const SolverSettings* solver = nullptr) const;

    void add(Mark mark) const { panel.marks.push_back(std::move(mark)); }
    /// Values to be coloured by the bar, which all panels of the figure share.
    void addMap(const Box& box, Grid<float> values, const ColourBar& bar, bool smooth = true) const;
    /// The rows as dots in their own colours.
    template <class Place>
    Dots dotsOf(const Samples& samples, const Place& placeOf) const {
        Dots dots{.name = tr("data"), .radius = dotRadius(samples.size())};
        const std::vector<QRgb> colours = coloursOf(samples);
        for (int row = 0; row < samples.size(); ++row)
            dots.dots.push_back({placeOf(row), colours[row]});
        return dots;
    }
    /// Paths in their rows' colours, gathered by colour so that they draw quickly.
    void addPaths(const Samples& samples, std::span<const int> rows, double opacity,
                  const std::function<Polyline(int row)>& pathOf) const;
    /// Up to `most` rows, spread evenly over the first input.
    std::vector<int> spreadRows(const Samples& samples, int most) const;
    /// The probe's path with its solver steps, and the probe at the present depth.
    void addProbePath(const std::function<Point(double s, std::span<const float> state)>& project) const;
    /// The probe in an input panel, where it can be dragged.
    void addProbeHandle(const Plane& plane, Point at) const;
    void addLegend(const LegendEntry& entry) const;
    /// Explains the colours of coloursOf().
    void addColourLegend() const;
    /// By class, or by the first target on the value map.
    std::vector<QRgb> coloursOf(const Samples& samples) const;
    ColourBar targetBar() const;
    double dotRadius(int dots) const;
    static QString stateName(int index);
};

} // namespace odescope
