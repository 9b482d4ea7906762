#include "ui/figures/views/task_views.h"

#include "core/analysis/contours.h"
#include "core/base/errors.h"
#include "core/tasks/logits.h"
#include "ui/figures/views/generation.h"
#include "ui/figures/views/input.h"

namespace odescope::views {
namespace {

void readoutBoundary(const Sketch& sketch, const Plane& /*plane*/, const Lattice& lattice, Lines& goal) {
    goal.name = Sketch::tr("readout's boundary");
    goal.paths = classBoundaries(sketch.analysis.field().readout(lattice.points), lattice.columns, lattice.box);
}

void baseGoal(const Sketch& sketch, const Plane& plane, const Lattice& /*lattice*/, Lines& goal) {
    goal = baseRings(sketch, [&](std::span<const float> state) { return plane.of(state); });
}

/// The curve lies in the plane of the outputs, which is that of the state only if the readout is the identity.
void curveInState(const Sketch& sketch, const Plane& plane, const Lattice& /*lattice*/, Lines& goal) {
    const ModelSettings& model = sketch.analysis.settings();
    if (model.output.kind != OutputKind::Identity || model.stateSize() != 2 || plane.axes[0].direction[0] != 1)
        return;
    goal.name = Sketch::tr("target");
    goal.paths = {targetCurve(sketch.analysis.model().experiment)};
}

void noInputMap(const Sketch& sketch) {
    sketch.panel.notice = Sketch::tr("A dynamics has no map over its inputs: each series lasts as long as its rows.");
    sketch.figure.caption = Sketch::tr("A figure of each input's solve.");
}

QString classAnswer(const Sketch& sketch, std::span<const float> logits) {
    const int best = mostLikely(logits);
    return QStringLiteral("%1 (%2)").arg(sketch.className(best), percent(probabilityOf(logits, best)));
}

QString valueAnswer(const Sketch& sketch, std::span<const float> outputs) {
    return QStringLiteral("ŷ = %1").arg(brief(sketch.encoding().targets.decode(0, outputs[0])));
}

QString densityAnswer(const Sketch& /*sketch*/, std::span<const float> outputs) {
    return QStringLiteral("log p = %1").arg(brief(outputs[0]));
}

} // namespace

/// There is no default, so a task that is missing here does not compile.
TaskViews viewsOf(const Experiment& experiment) {
    switch (experiment.task) {
    case Task::Classification:
        return {classLine,
                classPlane,
                readoutBoundary,
                classAnswer,
                Sketch::tr("p(true class)"),
                {ViewKind::Readout, ViewKind::Confusion}};
    case Task::Regression:
        return {valueLine, valuePlane, nullptr, valueAnswer, QStringLiteral("ŷ"), {ViewKind::Readout}};
    case Task::Tracking:
        return {trackedOutputs, trackedOutputs, curveInState, nullptr, QStringLiteral("ŷ"), {}};
    case Task::Density:
        return {densityLine, densityPlane, baseGoal, densityAnswer, QStringLiteral("log p"), {ViewKind::Quality}};
    case Task::Dynamics:
        return {nullptr,
                nullptr,
                nullptr,
                nullptr,
                Sketch::tr("last value"),
                {ViewKind::Series},
                {{ViewKind::Input, portrait},
                 {ViewKind::Flow, portrait},
                 {ViewKind::Filmstrip, portrait},
                 {ViewKind::Space, portraitInSpace},
                 {ViewKind::Depth, series},
                 {ViewKind::NfeMap, noInputMap},
                 {ViewKind::DepthMap, noInputMap}}};
    case Task::Auto:
        break;
    }
    throw InputError("The task cannot be told from the data. Set task.");
}

} // namespace odescope::views
