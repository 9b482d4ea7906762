#include "core/model/basis.h"
#include "ui/figures/views/views.h"

#include <numeric>

namespace odescope::views {

void weights(const Sketch& sketch) {
    constexpr int mostLines = 9;
    constexpr int samples = 200;
    const ModelSettings& model = sketch.analysis.settings();
    const Part& field = sketch.analysis.field().architecture().field;
    const int size = field.net->parameterCount();
    const float* const sets = sketch.analysis.model().weights.data() + field.offset;

    // Those that change most with depth, or else the largest.
    std::vector<double> interest(size);
    for (int i = 0; i < size; ++i)
        for (int set = 0; set < field.sets; ++set) {
            const double base = model.variance.kind == VarianceKind::Stacked ? sets[i] : 0;
            interest[i] += (set == 0 ? 1e-6 : 1) * std::abs(sets[set * size + i] - (set == 0 ? 0 : base));
        }
    const auto layers = field.net->layers();
    std::vector<std::pair<int, int>> chosen;
    for (int layer = 0; layer < count(layers); ++layer) {
        std::vector<int> indices(layers[layer].end - layers[layer].weights);
        std::iota(indices.begin(), indices.end(), layers[layer].weights);
        const int taken = std::clamp(mostLines / count(layers), 1, count(indices));
        std::ranges::partial_sort(indices, indices.begin() + taken, std::greater(), [&](int i) { return interest[i]; });
        for (int i = 0; i < taken; ++i)
            chosen.emplace_back(layer, indices[i]);
    }

    const double extent = sketch.analysis.extent();
    std::vector<double> depths;
    for (int i = 0; i <= samples; ++i)
        depths.push_back(extent * i / samples);
    for (int segment = 1; segment < model.segments(); ++segment)
        for (const double side : {-1e-9, 1e-9})
            depths.push_back(std::min(extent, model.depth.span * (segment + side) / model.segments()));
    std::ranges::sort(depths);

    Bounds bounds;
    for (const auto& [layer, index] : chosen) {
        Polyline line;
        for (const double s : depths) {
            const std::vector<float> mix = setWeightsAt(model, s);
            double value = 0;
            for (int set = 0; set < field.sets; ++set)
                value += mix[set] * sets[set * size + index];
            line.push_back({s, value});
        }
        bounds.add({line});
        const QString name = Sketch::tr("layer %1").arg(layer + 1);
        sketch.add(Lines{name, faded(sketch.theme.runColour(layer), 0.85), {line}, 1.6});
        sketch.addLegend({name, sketch.theme.runColour(layer), LegendEntry::Kind::Line});
    }
    sketch.frame(bounds, Sketch::tr("depth s"), QStringLiteral("θ(s)"));
    sketch.panel.cursor = Cursor::Depth;
    sketch.figure.caption =
        field.sets == 1 ? Sketch::tr("The largest of the field's %1 weights. Without Galerkin or stacked weights, they "
                                     "are the same at every depth.")
                              .arg(size)
                        : Sketch::tr("Of the field's %1 weights, those that change most along the depth.").arg(size);
}

} // namespace odescope::views
