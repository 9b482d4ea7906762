#include "ui/figures/views/input.h"

#include "core/data/tame_range.h"
#include "core/tasks/logits.h"
#include "ui/figures/views/task_views.h"

namespace odescope::views {
namespace {

constexpr int latticePoints = 2000;

} // namespace

bool isOnSheet(const Sketch& sketch) {
    const DataSettings& data = sketch.analysis.model().experiment.data;
    return sketch.analysis.settings().inputs <= 2 && data.file.empty() && data.generator == Generator::None &&
           !data.standardizes();
}

Lattice inputLattice(const Sketch& sketch, const Plane& plane) {
    const int points = sketch.analysis.affordable(static_cast<int>(latticePoints * sketch.stage.detail));
    return sketch.cover(plane, sketch.probe().samples.inputs.row(0), points);
}

void addData(const Sketch& sketch, Dots dots, const std::function<bool(int row)>& surelyRight) {
    if (!sketch.options.shows(Layer::Points))
        return;
    const Samples& shown = sketch.analysis.shown();
    std::vector<int> doubtful;
    Dots errors{.name = Sketch::tr("errors"), .radius = dots.radius * 0.8};
    for (int row = 0; row < shown.size(); ++row) {
        if (sketch.analysis.heldOut()[row])
            dots.dots[row].marker = Marker::Ring;
        if (sketch.analysis.task().predictsClass() && !(surelyRight && surelyRight(row)))
            doubtful.push_back(row);
    }
    if (!doubtful.empty()) {
        const Grid<float>& logits = sketch.analysis.solve(shown, {.rows = doubtful}).outputs;
        for (int i = 0; i < count(doubtful); ++i)
            if (mostLikely(logits.row(i)) != shown.labels[doubtful[i]])
                errors.dots.push_back({dots.dots[doubtful[i]].at, sketch.theme.ink().rgb(), Marker::Cross});
    }
    // Before training half the points are wrong, and crosses on all of them would hide the data.
    const bool fewErrors = 4 * count(errors.dots) <= shown.size();
    sketch.add(std::move(dots));
    if (fewErrors)
        sketch.add(std::move(errors));
    if (!sketch.analysis.task().predictsNumbers())
        sketch.addColourLegend();
    if (sketch.analysis.holdsRowsOut())
        sketch.addLegend({Sketch::tr("held out"), sketch.theme.muted(), LegendEntry::Kind::Dot, Marker::Ring});
    if (sketch.analysis.task().predictsClass() && fewErrors)
        sketch.addLegend({Sketch::tr("error"), sketch.theme.ink(), LegendEntry::Kind::Dot, Marker::Cross});
}

Grid<float> densities(const Sketch& sketch, const Lattice& lattice, double depth) {
    Grid<float> values(lattice.points.rows(), sketch.conditional() ? sketch.analysis.settings().outputs : 1);
    for (int label = 0; label < values.columns(); ++label) {
        const Grid<float>& logs =
            sketch.analysis.solve({lattice.points, {}, std::vector<int>(values.rows(), label)}, {.from = depth})
                .outputs;
        for (int i = 0; i < values.rows(); ++i)
            values(i, label) = logs(i, 0);
    }
    return values;
}

Bounds boundsOfData(const Sketch& sketch, const Dots& dots) {
    Grid<double> places;
    for (const Dots::Dot& dot : dots.dots)
        places.append(dot.at);
    // Less than the reach at which a value is clamped, so that clamped values are left out too.
    constexpr double reach = 1.5;
    const bool ofFile = !sketch.analysis.model().experiment.data.file.empty() && !places.empty();
    const std::vector<TameRange> ranges = ofFile ? tameRanges(places, {}, reach) : std::vector<TameRange>(2);
    Bounds bounds;
    int outside = 0;
    for (const Dots::Dot& dot : dots.dots)
        if (ranges[0].isWild(dot.at[0]) || ranges[1].isWild(dot.at[1]))
            ++outside;
        else
            bounds.add(dot.at);
    if (outside > 0)
        sketch.figure.footnote =
            text(Message::counted(outside, "%n row lies far outside.", "%n rows lie far outside."));
    return bounds;
}

Dots frameInputs(const Sketch& sketch, const Plane& plane) {
    const Samples& shown = sketch.analysis.shown();
    Dots dots = sketch.dotsOf(shown, [&](int row) { return plane.of(shown.inputs.row(row)); });
    Bounds bounds = boundsOfData(sketch, dots);
    if (isOnSheet(sketch))
        bounds.add({{{-2.3, -2.3}, {2.3, 2.3}}});
    sketch.frame(bounds, plane.names[0], plane.names[1], plane.isotropic());
    return dots;
}

namespace {

void drawInputs(const Sketch& sketch) {
    const TaskViews own = viewsOf(sketch.analysis.model().experiment);
    (sketch.analysis.settings().inputs == 1 ? own.inputLine : own.inputPlane)(sketch, sketch.inputPlane());
}

/// What untrained weights predict would only be in the way of the brush.
void drawEmptySheet(const Sketch& sketch) {
    ViewOptions bare = sketch.options;
    bare.hidden |= Layers(Layer::Map) | Layer::Boundary | Layer::Samples;
    drawInputs({sketch.stage, sketch.theme, bare, sketch.analysis, sketch.framing, sketch.figure, sketch.panel,
                sketch.size, sketch.depthFraction});
    sketch.panel.notice = Sketch::tr("No data yet: draw some here, or choose a dataset.");
}

} // namespace

void input(const Sketch& sketch) {
    if (sketch.ofImages()) {
        predictions(sketch);
        return;
    }
    const Model& model = sketch.analysis.model();
    const bool empty = sketch.analysis.dataset().size() == 0;
    const bool drawable = sketch.analysis.settings().inputs <= 2;
    if (empty && drawable && model.weights == initialWeights(model.experiment)) {
        drawEmptySheet(sketch);
        return;
    }
    drawInputs(sketch);
    if (empty)
        sketch.panel.notice = drawable ? Sketch::tr("There is no data. This is what the model has learned.")
                                       : Sketch::tr("No data: open a table with this model's columns.");
    else if (sketch.analysis.shown().size() < sketch.analysis.dataset().size())
        sketch.figure.caption += Sketch::tr(" %1 of %n rows are shown.", nullptr, sketch.analysis.dataset().size())
                                     .arg(sketch.analysis.shown().size());
}

} // namespace odescope::views
