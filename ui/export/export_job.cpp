#include "ui/export/export_job.h"

#include "ui/document/view_json.h"

#include <numbers>

namespace odescope {

bool isAnimation(std::string_view extension) {
    return extension == ".gif" || extension == ".mp4";
}

ExportJob ExportJob::at(double progress) const {
    ExportJob still{stage, views, size, dpi, captions};
    // A film that repeats rests at its end, unless it ends where it began.
    const double along = std::min(1.0, progress / 0.85);
    if (motion == Motion::Depth)
        still.stage.depth = along;
    for (std::vector<ViewOptions>& row : still.views)
        for (ViewOptions& view : row)
            view.yaw += motion == Motion::Turn ? 2 * std::numbers::pi * progress : 0;
    for (size_t i = 0; motion == Motion::Training && i < histories.size(); ++i) {
        Subject& subject = still.stage.subjects[i];
        // Most of the learning happens early, so the film starts slowly.
        subject.snapshot = histories[i].at(static_cast<int>(along * along * subject.snapshot->step()));
        subject.dataset = subject.snapshot->dataset;
    }
    return still;
}

std::vector<ViewOptions> ExportJob::flatViews() const {
    std::vector<ViewOptions> all;
    for (const std::vector<ViewOptions>& row : views)
        all.insert(all.end(), row.begin(), row.end());
    return all;
}

std::vector<QRect> ExportJob::places() const {
    double total = 0;
    for (const std::vector<ViewOptions>& row : views)
        total += rowWeight(row);
    std::vector<QRect> result;
    double above = 0;
    for (const std::vector<ViewOptions>& row : views) {
        const int top = qRound(size.height() * above / total);
        const int bottom = qRound(size.height() * (above += rowWeight(row)) / total);
        for (int i = 0; i < count(row); ++i)
            result.emplace_back(QPoint(size.width() * i / count(row), top),
                                QPoint(size.width() * (i + 1) / count(row) - 1, bottom - 1));
    }
    return result;
}

QString ExportJob::settings() const {
    Json json{{"views", toJson(views)},
              {"depth", stage.depth},
              {"size", {size.width(), size.height()}},
              {"dpi", dpi},
              {"type_scale", stage.theme.scale},
              {"dark", stage.theme.dark}};
    if (stage.probe)
        json["probe"] = stage.probe->input;
    for (const Subject& subject : stage.subjects) {
        // A figure is published, and the folders on the way to its data are nobody's business.
        Experiment experiment = subject.snapshot->model.experiment;
        experiment.data.file = Path(experiment.data.file).filename().string();
        json["runs"].push_back({{"step", subject.snapshot->step()}, {"experiment", toJson(experiment)}});
    }
    QString result = QString::fromStdString(json.dump(-1, ' ', true, Json::error_handler_t::replace));
    return result.replace(u'<', QStringLiteral("\\u003c"))
        .replace(u'>', QStringLiteral("\\u003e"))
        .replace(u'&', QStringLiteral("\\u0026"));
}

} // namespace odescope
