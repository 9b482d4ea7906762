#include "ui/figures/composer.h"

#include "core/analysis/analysis_cache.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/views/task_views.h"
#include "ui/figures/views/views.h"

namespace odescope {
namespace {

constexpr size_t analysesKept = 5;
constexpr int filmstripFrames = 5;

void colourIn(HeatMap& map, const ColourBar& bar) {
    map.image = QImage(map.values.columns(), map.values.rows(), QImage::Format_ARGB32_Premultiplied);
    for (int row = 0; row < map.values.rows(); ++row) {
        auto* const pixels = reinterpret_cast<QRgb*>(map.image.scanLine(map.values.rows() - 1 - row));
        for (int column = 0; column < map.values.columns(); ++column)
            pixels[column] = bar.colourOf(map.values(row, column));
    }
}

/// Panels with the same names label only their outer edges, which leaves much more room for the pictures.
void shareAxisNames(std::vector<Panel>& panels) {
    for (const auto name : {&Panel::xName, &Panel::yName}) {
        QStringList names;
        for (const Panel& panel : panels)
            names << panel.*name;
        names.removeAll(QString());
        names.removeDuplicates();
        for (Panel& panel : panels)
            panel.*name = names.join(Sketch::tr(" or "));
    }
}

} // namespace

Composer::Composer(int threads, std::shared_ptr<AnalysisCache> cache)
    : pool_(threads), cache_(cache ? std::move(cache) : std::make_shared<AnalysisCache>()) {}

ModelAnalysis& Composer::analysisOf(const Subject& subject, const std::stop_token& stop) {
    const Model* const model = &subject.snapshot->model;
    const auto found =
        std::ranges::find_if(analyses_, [&](const ModelAnalysis& s) { return s.isOf(model, subject.dataset.get()); });
    if (found == analyses_.end())
        analyses_.emplace_front(cache_->resultsFor({subject.snapshot, model}, subject.dataset), solver_, stop);
    else
        analyses_.splice(analyses_.begin(), analyses_, found);
    if (analyses_.size() > analysesKept)
        analyses_.pop_back();
    analyses_.front().setStop(stop);
    return analyses_.front();
}

Figure Composer::compose(const Stage& stage, const ViewOptions& options, QSizeF panelSize, Framing& framing,
                         const std::stop_token& stop) {
    if (options.kind == ViewKind::Metrics)
        return views::metrics(stage, options);

    const bool strip = options.kind == ViewKind::Filmstrip;
    const bool ofVariables = options.kind == ViewKind::Series;
    const int subjects = count(stage.subjects);
    const int parts = strip         ? filmstripFrames
                      : ofVariables ? views::seriesPanels(stage.subjects[0].snapshot->model.experiment, options)
                                    : 1;
    Stage shared = stage;
    shared.detail /= subjects * (strip ? 2 : 1);
    shared.atRest = stage.detail > 1 || stage.exhaustive;
    Figure figure{.panels = std::vector<Panel>(subjects * parts),
                  .columns = ofVariables             ? subjects
                             : strip && subjects > 1 ? parts
                                                     : 0,
                  .theme = stage.theme};
    QStringList captions;
    for (int index = 0; index < subjects; ++index)
        for (int part = 0; part < parts; ++part) {
            const Subject& subject = stage.subjects[index];
            Panel& panel = figure.panels[ofVariables ? part * subjects + index : index * parts + part];
            const std::map<ViewKind, views::View> own = views::viewsOf(subject.snapshot->model.experiment).replaced;
            (own.contains(options.kind) ? own.at(options.kind) : viewInfo(options.kind).compose)(
                {shared,
                 stage.theme,
                 options,
                 analysisOf(subject, stop),
                 framing,
                 figure,
                 panel,
                 {std::max(panelSize.width(), 20.0), std::max(panelSize.height(), 20.0)},
                 strip ? part / (parts - 1.0) : stage.depth,
                 ofVariables ? part : 0});
            panel.showsAxes &= !panel.marks.empty() && !(strip && subjects > 1);
            if (subjects > 1 && part == 0) {
                panel.title = subject.name;
                panel.titleColour = stage.theme.runColour(subject.colour);
            }
            captions << figure.caption;
        }
    if (!ofVariables)
        shareAxisNames(figure.panels);
    // One caption must be true of every panel.
    if (captions.count(figure.caption) != captions.size() && !ofVariables)
        figure.caption =
            options.kind == ViewKind::Depth
                ? Sketch::tr("One coordinate against depth. Only paths that share a field on a line cannot cross.")
                : Sketch::tr("Larger states are projected, and their fields are slices "
                             "through the probe.");

    if (!figure.footnote.isEmpty())
        figure.caption += u' ' + figure.footnote;
    for (Panel& each : figure.panels)
        for (Mark& mark : each.marks)
            if (auto* const map = std::get_if<HeatMap>(&mark); map && map->image.isNull())
                colourIn(*map, *figure.colourBar);
    return figure;
}

} // namespace odescope
