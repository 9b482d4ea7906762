#include "ui/tools/drawing.h"

#include "core/tasks/task.h"

#include <QCoreApplication>

namespace odescope {
namespace {

constexpr int pointsPerPuff = 3;
constexpr int curvePoints = 24;

QString tr(const char* text) {
    return QCoreApplication::translate("Drawing", text);
}

Point between(Point from, Point to, double share) {
    return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
}

/// In radii.
double distance(Point a, Point b, Point radius) {
    return std::hypot((a[0] - b[0]) / radius[0], (a[1] - b[1]) / radius[1]);
}

template <class Predicate>
Dataset without(const Dataset& dataset, const Predicate& dropped) {
    std::vector<int> kept;
    for (int row = 0; row < dataset.size(); ++row)
        if (!dropped(row))
            kept.push_back(row);
    return dataset.pick(kept);
}

} // namespace

QString toolObjection(ToolKind kind, const Setup& setup) {
    const Experiment& experiment = setup.experiment;
    const int inputs = experiment.model.inputs;
    const bool tracking = taskOf(experiment).followsCurve;
    if (kind == ToolKind::Probe)
        return {};
    if (setup.dataset->images)
        return tr("Images cannot be drawn.");
    if (setup.dataset->isSeries()) {
        if (kind == ToolKind::Spray)
            return tr("A dynamics is drawn with the pen.");
        return inputs == 2 && experiment.model.forcings == 0
                   ? QString()
                   : tr("Motions are drawn in the plane of two variables without forcings.");
    }
    if (kind == ToolKind::Pen) {
        const bool fits = tracking
                              ? inputs == 2
                              : taskOf(experiment).predictsNumbers() && inputs == 1 && experiment.model.outputs == 1;
        return fits ? QString() : tr("The pen draws the function of a 1-D regression, a curve to track, or a motion.");
    }
    if (inputs > 2 || (tracking && inputs != 2))
        return tr("The view is a projection of this data, so it cannot be drawn in.");
    if (kind == ToolKind::Spray && setup.dataset->hasTargets())
        return tr("The spray cannot give its points a target value.");
    return {};
}

Stroke::Stroke(const Tool& tool, Setup start, std::uint64_t seed)
    : tool_(tool), start_(std::move(start)), random_(seed, Stream::Brush),
      startTime_(start_.dataset->timeline.times.empty() ? 0 : start_.dataset->timeline.times[0]) {}

QString Stroke::label() const {
    return tool_.kind == ToolKind::Eraser ? tr("Erase") : tr("Draw");
}

void Stroke::spray(Dataset& dataset, Point at, Point radius) {
    Names& classes = dataset.names.classes;
    for (int number = count(classes); dataset.hasClasses() && tool_.label >= count(classes); ++number)
        if (std::ranges::count(classes, std::to_string(number)) == 0)
            classes.push_back(std::to_string(number));
    for (int i = 0; i < pointsPerPuff; ++i) {
        const double reach = std::sqrt(random_.uniform());
        const double angle = random_.angle();
        const Point point{at[0] + radius[0] * reach * std::cos(angle), at[1] + radius[1] * reach * std::sin(angle)};
        dataset.inputs.append({point.data(), dataset.names.inputs.size()});
        if (dataset.hasClasses())
            dataset.labels.push_back(tool_.label);
    }
}

/// A function has one value at each place, so the pen replaces what it passes over.
Setup Stroke::drawFunction(const Setup& setup, Point from, Point to, double pitch) const {
    const std::pair<double, double> range = std::minmax(from[0], to[0]);
    Dataset dataset = without(*setup.dataset, [&](int row) {
        const double x = setup.dataset->inputs(row, 0);
        return x >= range.first && x <= range.second;
    });
    const int points = 1 + static_cast<int>(std::min((range.second - range.first) / pitch, 2000.0));
    for (int i = 1; i <= points; ++i) {
        const Point at = between(from, to, (i - 0.5) / points);
        dataset.inputs.append({at.data(), 1});
        dataset.targets.append({&at[1], 1});
    }
    return withDrawing(setup, std::move(dataset));
}

/// The trail at equal distances, closed if it ends near its start. The starting points move with its first point.
Setup Stroke::drawCurve(const Setup& setup, Point radius) const {
    std::vector<double> lengths{0};
    for (size_t i = 1; i < trail_.size(); ++i)
        lengths.push_back(lengths.back() + distance(trail_[i - 1], trail_[i], radius));
    if (lengths.back() < 1)
        return setup;
    Points curve;
    for (int i = 0; i <= curvePoints; ++i) {
        const double length = lengths.back() * i / curvePoints;
        const size_t next =
            std::clamp<size_t>(std::ranges::lower_bound(lengths, length) - lengths.begin(), 1, lengths.size() - 1);
        const double gap = lengths[next] - lengths[next - 1];
        const Point at = between(trail_[next - 1], trail_[next], gap > 0 ? (length - lengths[next - 1]) / gap : 0);
        curve.push_back({at[0], at[1]});
    }
    if (lengths.back() > 8 && distance(trail_.front(), trail_.back(), radius) < 2)
        curve.back() = curve.front();

    const Points& before = start_.experiment.data.curve;
    const std::vector<double> oldStart = before.empty() || before[0].size() != 2 ? std::vector{1.0, 0.0} : before[0];
    Dataset dataset = *start_.dataset;
    for (int row = 0; row < dataset.size(); ++row)
        for (const int axis : {0, 1})
            dataset.inputs(row, axis) += curve[0][axis] - oldStart[axis];
    Setup next = setup;
    next.experiment.data.curve = curve;
    return withDrawing(next, std::move(dataset));
}

/// The stroke is one more series.
Setup Stroke::drawMotion(const Setup& setup, Point to, double time) const {
    Dataset dataset = *setup.dataset;
    Timeline& timeline = dataset.timeline;
    if (timeline.size() <= start_.dataset->timeline.size()) {
        int number = timeline.size() + 1;
        while (std::ranges::count(timeline.series, std::to_string(number)) > 0)
            ++number;
        timeline.close(std::to_string(number));
    } else if (startTime_ + time <= timeline.times.back()) {
        return setup;
    }
    dataset.inputs.append(to);
    timeline.times.push_back(startTime_ + time);
    timeline.starts.back() = dataset.size();
    if (dataset.names.series.empty())
        dataset.names.series = "series";
    return withDrawing(setup, std::move(dataset));
}

Setup Stroke::reach(const Setup& setup, Point to, Point radius, double time) {
    const Point from = trail_.empty() ? to : trail_.back();
    trail_.push_back(to);
    if (tool_.kind == ToolKind::Pen && setup.dataset->isSeries())
        return drawMotion(setup, to, time);
    if (tool_.kind == ToolKind::Pen)
        return taskOf(setup.experiment).followsCurve ? drawCurve(setup, radius)
                                                     : drawFunction(setup, from, to, radius[0] / 8);

    // A quick hand leaves no gaps.
    const int puffs = 1 + static_cast<int>(std::min(distance(from, to, radius), 200.0));
    Polyline centres;
    for (int i = 1; i <= puffs; ++i)
        centres.push_back(between(from, to, static_cast<double>(i) / puffs));
    const Dataset& old = *setup.dataset;
    if (tool_.kind == ToolKind::Spray) {
        Dataset dataset = old;
        for (const Point& centre : centres)
            spray(dataset, centre, radius);
        return withDrawing(setup, std::move(dataset));
    }
    const auto isTouched = [&](int row) {
        return std::ranges::any_of(centres, [&](Point centre) {
            const double y = old.inputs.columns() == 2                    ? old.inputs(row, 1)
                             : taskOf(setup.experiment).predictsNumbers() ? old.targets(row, 0)
                                                                          : centre[1];
            return distance({old.inputs(row, 0), y}, centre, radius) <= 1;
        });
    };
    // A motion goes as a whole.
    std::vector<bool> touched(old.timeline.size());
    for (int row = 0; old.isSeries() && row < old.size(); ++row)
        if (isTouched(row))
            touched[old.timeline.seriesOf(row)] = true;
    Dataset left =
        without(old, [&](int row) { return old.isSeries() ? touched[old.timeline.seriesOf(row)] : isTouched(row); });
    return left.size() == old.size() ? setup : withDrawing(setup, std::move(left));
}

} // namespace odescope
