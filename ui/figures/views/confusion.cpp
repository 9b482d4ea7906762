#include "ui/figures/views/task_views.h"

#include <QFontMetricsF>

#include <numeric>

namespace odescope::views {
namespace {

constexpr double smallType = 0.82;
/// A cell needs so many pixels for its class's name, and for its number.
constexpr double namedCell = 9;
constexpr double numberedCell = 15;

int rowsToCount(const Sketch& sketch) {
    if (sketch.stage.exhaustive)
        return sketch.analysis.dataset().size();
    return sketch.analysis.shown().size() * (sketch.stage.detail > 1 ? 4 : 1);
}

double widestName(const Sketch& sketch) {
    const QFontMetricsF metrics(sketch.theme.font(smallType));
    double widest = 0;
    for (const std::string& name : sketch.encoding().names.classes)
        widest = std::max(widest, metrics.horizontalAdvance(text(name)));
    return std::min(widest + 2, 0.22 * std::min(sketch.size[0], 1.5 * sketch.size[1]));
}

} // namespace

void confusion(const Sketch& sketch) {
    sketch.figure.caption = Sketch::tr("Each row is a true class, and each column a predicted one.");
    if (!viewsOf(sketch.analysis.model().experiment).has(ViewKind::Confusion) ||
        sketch.analysis.dataset().size() == 0) {
        sketch.panel.notice = Sketch::tr("A confusion matrix needs a classification, and its data.");
        return;
    }
    const Grid<int>& counts = sketch.analysis.confusion(rowsToCount(sketch));
    const int classes = counts.rows();
    const double scale = sketch.theme.scale;
    const double room = widestName(sketch);
    // Names that do not fit under their columns are slanted.
    const bool slanted = classes * room > std::min(sketch.size[0] - room, 1.4 * sketch.size[1]);
    const Point margin{room + 8 * scale, (slanted ? 0.6 * room : 0) + 16 * scale};
    const double height = std::max(1.0, sketch.size[1] - margin[1] - 1);
    const Point cell{std::clamp((sketch.size[0] - margin[0] - 1) / classes, 0.01, 1.7 * height / classes),
                     std::min(height, std::max(1.0, sketch.size[0] - margin[0])) / classes};
    const Point corner{(sketch.size[0] + margin[0] - classes * cell[0]) / 2,
                       (sketch.size[1] + margin[1] - classes * cell[1]) / 2};
    const ColourBar bar{Sketch::tr("share of the class"), {{sketch.theme.paper(), sketch.theme.accent()}}, 0, 1};
    HeatMap map{Sketch::tr("count"),
                {corner, {corner[0] + classes * cell[0], corner[1] + classes * cell[1]}},
                {classes, classes},
                QImage(classes, classes, QImage::Format_RGB32),
                false,
                true};

    std::vector<Label> labels;
    int right = 0;
    for (int truth = 0; truth < classes; ++truth) {
        const int row = classes - 1 - truth;
        const int size = std::max(1, std::accumulate(counts.row(truth).begin(), counts.row(truth).end(), 0));
        right += counts(truth, truth);
        map.classes << sketch.className(truth);
        for (int guess = 0; guess < classes; ++guess) {
            const double share = static_cast<double>(counts(truth, guess)) / size;
            map.values(row, guess) = static_cast<float>(counts(truth, guess));
            map.image.setPixel(guess, truth, bar.colourOf(share));
            if (counts(truth, guess) > 0 && cell[1] >= 0.7 * numberedCell * scale && cell[0] >= numberedCell * scale)
                labels.push_back({QString::number(counts(truth, guess)), map.at(row, guess),
                                  share > 0.6 ? sketch.theme.paper() : QColor(),
                                  std::clamp(cell[0] / (30 * scale), 0.65, 1.0)});
        }
        if (cell[1] < namedCell * scale)
            continue;
        const Point middle = map.at(row, truth);
        labels.push_back({sketch.className(truth), {corner[0] - 5 * scale, middle[1]}, {}, smallType, room, true});
        labels.push_back({sketch.className(truth),
                          {middle[0], corner[1] - 8 * scale},
                          {},
                          smallType,
                          room,
                          slanted,
                          slanted ? 35.0 : 0.0});
    }
    sketch.framePixels();
    const Box box = map.box;
    sketch.add(std::move(map));
    sketch.add(
        Lines{Sketch::tr("frame"), sketch.theme.rule(), {{box.low, box.at(1, 0), box.high, box.at(0, 1), box.low}}});
    for (Label& label : labels)
        sketch.add(std::move(label));
    sketch.figure.colourBar = bar;
    const int total = std::accumulate(counts.values().begin(), counts.values().end(), 0);
    if (sketch.figure.panels.size() == 1)
        sketch.figure.caption += (sketch.analysis.holdsRowsOut() ? Sketch::tr(" Of %1 held out, %2 are right.")
                                                                 : Sketch::tr(" Of %1, %2 are right."))
                                     .arg(total)
                                     .arg(percent(static_cast<double>(right) / total));
}

} // namespace odescope::views
