#include "ui/figures/views/true_field.h"

#include "core/io/equations/equations.h"

#include <complex>

namespace odescope::views {

TrueField trueFieldOver(const Sketch& sketch, std::span<const StateEntry> entries) {
    const DataSettings& data = sketch.analysis.model().experiment.data;
    if (data.generator != Generator::Equations || !sketch.options.shows(Layer::TrueField))
        return {};
    const auto equations = std::make_shared<Equations>(data.overTime.equations);
    const Names& variables = equations->variables();
    std::vector<size_t> places;
    for (const StateEntry& entry : entries)
        places.push_back(std::ranges::find(variables, QString(entry.name).replace(u'′', u'\'').toStdString()) -
                         variables.begin());
    if (!equations->isOneField() || variables.size() != entries.size() ||
        std::ranges::count(places, variables.size()) > 0)
        return {};
    Random random(0);
    return [=, constants = equations->draw(random, 0, 1)](Point at) {
        Point state{};
        Point slopes{};
        for (size_t axis = 0; axis < places.size(); ++axis)
            state[places[axis]] = at[axis];
        equations->evaluate(constants, 0, state, slopes);
        return Point{slopes[places.front()], slopes[places.back()]};
    };
}

void addTrueArrows(const Sketch& sketch, const TrueField& field) {
    const Box& window = sketch.panel.window;
    const double pitch = 36 * sketch.theme.scale;
    Lines arrows{Sketch::tr("true field"), faded(sketch.theme.good(), 0.8), {}, 1.3};
    const auto atPixel = [&](std::complex<double> pixel) {
        return window.at(pixel.real() / sketch.size[0], pixel.imag() / sketch.size[1]);
    };
    for (int row = 0; (row + 0.5) * pitch < sketch.size[1]; ++row)
        for (int column = 0; (column + 0.5) * pitch < sketch.size[0]; ++column) {
            const std::complex<double> centre((column + 0.5) * pitch, (row + 0.5) * pitch);
            const Point slope = field(atPixel(centre));
            std::complex<double> half(slope[0] * sketch.size[0] / window.size(0),
                                      slope[1] * sketch.size[1] / window.size(1));
            half *= 0.2 * pitch / std::abs(half);
            const std::complex<double> tip = centre + half;
            arrows.paths.push_back({atPixel(centre - half), atPixel(tip)});
            arrows.paths.push_back({atPixel(tip + half * std::polar(0.65, 2.7)), atPixel(tip),
                                    atPixel(tip + half * std::polar(0.65, -2.7))});
        }
    sketch.addLegend({arrows.name, arrows.colour, LegendEntry::Kind::Line});
    sketch.add(std::move(arrows));
}

} // namespace odescope::views
