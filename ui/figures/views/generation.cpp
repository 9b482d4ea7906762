#include "ui/figures/views/generation.h"

#include "core/analysis/diagnostics.h"
#include "core/train/pairing.h"
#include "ui/figures/views/task_views.h"

#include <numbers>
#include <numeric>

namespace odescope::views {
namespace {

Points baseMeans(const ModelSettings& model) {
    return model.base.means.empty() ? Points{std::vector<double>(model.inputs)} : model.base.means;
}

} // namespace

Lines baseRings(const Sketch& sketch, const std::function<Point(std::span<const float>)>& project) {
    const ModelSettings& model = sketch.analysis.settings();
    const Plane plane = sketch.statePlane();
    Lines rings{Sketch::tr("base, 2σ"), sketch.theme.ink(), {}, 1.5, true};
    for (const std::vector<double>& mean : baseMeans(model)) {
        Polyline& ring = rings.paths.emplace_back();
        std::vector<float> state(mean.size());
        for (int i = 0; i <= 64; ++i) {
            const double angle = i * std::numbers::pi / 32;
            for (size_t d = 0; d < state.size(); ++d)
                state[d] = static_cast<float>(mean[d] + 2 * model.base.deviation *
                                                            (std::cos(angle) * plane.axes[0].direction[d] +
                                                             std::sin(angle) * plane.axes[1].direction[d]));
            ring.push_back(project(state));
        }
    }
    return rings;
}

Lines baseCurves(const Sketch& sketch, int entry) {
    const ModelSettings& model = sketch.analysis.settings();
    Lines curves{Sketch::tr("base"), sketch.theme.ink(), {}, 1.5, true};
    for (const std::vector<double>& mean : baseMeans(model)) {
        Polyline& curve = curves.paths.emplace_back();
        for (int i = -30; i <= 30; ++i) {
            const double deviations = i / 10.0;
            curve.push_back({sketch.analysis.extent() * (1 + 0.14 * std::exp(-deviations * deviations / 2)),
                             mean[entry] + model.base.deviation * deviations});
        }
    }
    return curves;
}

void addPairs(const Sketch& sketch, const std::function<Point(double, std::span<const float>)>& project) {
    const Model& model = sketch.analysis.model();
    const Samples& shown = sketch.analysis.shown();
    if (!sketch.options.shows(Layer::Pairs) || !matchesFlow(model.experiment) || shown.size() == 0)
        return;
    // A whole batch is paired, since a smaller one would be paired worse, and a few of its lines are drawn.
    constexpr int mostLines = 48;
    const int pairs = std::clamp(model.experiment.training.batch, mostLines, 1024);
    Random random(model.experiment.seed, Stream::Sampling);
    std::vector<int> rows(shown.size());
    std::iota(rows.begin(), rows.end(), 0);
    random.shuffle(rows);
    Pairing pairing;
    pairing.draw(model, shown, rows, pairs, random);
    for (int part = 0; part < pairing.parts(); ++part)
        pairing.finish(part);
    Lines lines{Sketch::tr("training pairs"), faded(sketch.theme.classColour(1), 0.85), {}, 1.1};
    if (model.encoding.names.classes.size() > 1)
        lines.colour = faded(sketch.theme.ink(), 0.55);
    for (int line = 0; line < mostLines; ++line) {
        const int pair = line * pairs / mostLines;
        lines.paths.push_back({project(0, pairing.data(pair)), project(sketch.analysis.extent(), pairing.noise(pair))});
    }
    sketch.addLegend({lines.name, lines.colour, LegendEntry::Kind::Line});
    sketch.add(std::move(lines));
}

void quality(const Sketch& sketch) {
    ModelAnalysis& analysis = sketch.analysis;
    sketch.figure.caption = Sketch::tr("The mean distance from a sample to the nearest held-out row, and back.");
    if (!viewsOf(analysis.model().experiment).has(ViewKind::Quality)) {
        sketch.panel.notice = Sketch::tr("Only a density makes samples.");
        return;
    }
    const SampleQuality distances(analysis, sketch.stage.atRest ? 1000 : 500);
    if (distances.empty()) {
        sketch.panel.notice = Sketch::tr("There are too few rows to compare samples with.");
        return;
    }
    if (!analysis.holdsRowsOut())
        sketch.figure.caption = Sketch::tr("The mean distance from a sample to the nearest training row, and back.");
    constexpr std::array stepCounts{1, 2, 3, 4, 6, 8, 12, 16};
    const QColor colour = sketch.theme.accent();
    Lines curve{Sketch::tr("Euler"), colour, std::vector<Polyline>(1), 2.5};
    Dots dots{.name = curve.name, .radius = 4};
    for (const int steps : stepCounts)
        dots.dots.push_back(
            {curve.paths[0].emplace_back(Point{static_cast<double>(steps), distances.byEuler(steps)}), colour.rgb()});
    const auto level = [&](const QString& name, const QColor& shade, double value) {
        return Lines{name, shade, {{{0, value}, {stepCounts.back(), value}}}, 1.5, true};
    };
    const std::array levels{level(Sketch::tr("own solver"), sketch.theme.good(), distances.byOwnSolver()),
                            level(Sketch::tr("other rows of the data"), sketch.theme.muted(), distances.ofData())};
    Bounds bounds;
    bounds.add({0, 0});
    bounds.add(curve.paths);
    for (const Lines& lines : levels)
        bounds.add(lines.paths);
    sketch.frame(bounds, Sketch::tr("Euler steps"), Sketch::tr("distance to the data"));
    sketch.addLegend({curve.name, colour, LegendEntry::Kind::Line});
    for (const Lines& lines : levels) {
        sketch.addLegend({lines.name, lines.colour, LegendEntry::Kind::Dashes});
        sketch.add(lines);
    }
    sketch.add(std::move(curve));
    sketch.add(std::move(dots));
}

} // namespace odescope::views
