#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/offscreen.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"

#include "core/io/source.h"
#include "core/io/stores/metrics_file.h"
#include "core/io/stores/training_files.h"
#include "core/io/stores/workspace_file.h"
#include "core/model/split.h"
#include "ui/document/arrangement_text.h"
#include "ui/document/setup.h"
#include "ui/export/exporter.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/composer.h"

#include <QRegularExpression>

namespace odescope::commands {
namespace {

QSize sizeFrom(const std::string& words) {
    const auto match = QRegularExpression(QStringLiteral("^(\\d{1,6})(?:[xX×,](\\d{1,6}))?$")).match(text(words));
    if (!match.hasMatch())
        throw InputError("--size is \"{:.40}\", but must be WIDTHxHEIGHT in pixels, such as 800x600.", words);
    return {match.captured(1).toInt(), match.captured(match.hasCaptured(2) ? 2 : 1).toInt()};
}

Metrics curvesOf(const Path& path, const Model& model) {
    const std::optional<TrainingPast> checkpoint = readCheckpoint(path, model);
    return checkpoint ? checkpoint->metrics : readMetrics(curvesFileOf(path));
}

/// A model file has neither rows nor curves, so they are fetched if some view shows them.
Subject subjectFor(Model model, const FigureOptions& options, const std::vector<ViewOptions>& views) {
    const auto charts = std::ranges::count(views, ViewKind::Metrics, &ViewOptions::kind);
    const Metrics metrics = charts > 0 ? curvesOf(options.model, model) : Metrics{};
    DataSettings& data = model.experiment.data;
    auto dataset = std::make_shared<Dataset>(emptyDataFor(model));
    if (charts < count(views) && !options.data.empty()) {
        *dataset = readDataFor(options.data, model, Answers::Needed).dataset;
        // Another table has none of the rows that this model held out.
        data.testFraction = charts > 0 ? data.testFraction : 0;
    } else if (charts < count(views) && (data.generator != Generator::None || !data.file.empty())) {
        *dataset = loadData({model.experiment, model}).dataset;
        printNote(splitOf(model, *dataset).caveat);
    }
    const Snapshot snapshot{model, {.step = metrics.empty() ? 0 : metrics.back().step}, dataset};
    return {strategyName(model.experiment), 0, std::make_shared<const Snapshot>(snapshot), dataset, metrics};
}

ExportJob jobForWorkspace(const FigureOptions& options, const Common& common) {
    const Workspace workspace = readWorkspace(options.model);
    ExportJob job{{.depth = workspace.depth, .probe = workspace.probe},
                  parseArrangement(workspace.views, options.model)};
    for (const Workspace::SavedRun& run : workspace.runs) {
        if (!run.active)
            continue;
        Snapshot snapshot = *run.history.at(options.step);
        snapshot.model = withAssignments(snapshot.model, common.assignments);
        if (!options.data.empty())
            snapshot.dataset =
                std::make_shared<Dataset>(readDataFor(options.data, snapshot.model, Answers::Needed).dataset);
        job.stage.subjects.push_back({text(run.name), run.colour, std::make_shared<const Snapshot>(snapshot),
                                      snapshot.dataset, run.history.metrics});
        job.histories.push_back(run.history);
    }
    return job;
}

void chooseViews(ExportJob& job, const std::string& names) {
    if (names == "all")
        return;
    const std::vector<ViewOptions> open = job.flatViews();
    job.views = {{}};
    for (const QString& name : text(names).split(u',').mid(0, mostPanesAcross)) {
        const ViewKind kind = viewNamed(name.toStdString());
        const auto shown = std::ranges::find(open, kind, &ViewOptions::kind);
        job.views[0].push_back(shown == open.end() ? ViewOptions{kind} : *shown);
    }
}

ExportJob jobFor(const FigureOptions& options, const Common& common) {
    if (extensionOf(options.model) == ".odescope") {
        ExportJob job = jobForWorkspace(options, common);
        chooseViews(job, options.view);
        return job;
    }
    const Model model = openModel(options.model, common.assignments);
    ExportJob job{.views = defaultArrangement(model.experiment)};
    chooseViews(job, options.view);
    job.stage.subjects = {subjectFor(model, options, job.flatViews())};
    return job;
}

} // namespace

int figure(const FigureOptions& options, const Common& common) {
    const OffscreenApplication application;
    ExportJob job = jobFor(options, common);
    const std::vector<ViewOptions> views = job.flatViews();

    const bool wide = views.size() == 1 && (views[0].kind == ViewKind::Filmstrip || views[0].kind == ViewKind::Metrics);
    job.size = !options.size.empty() ? sizeFrom(options.size)
               : wide                ? QSize(1200, 340)
               : views.size() > 1    ? QSize(1200, job.views.size() > 1 ? 800 : 560)
                                     : QSize(720, 640);
    job.dpi = options.dpi;
    job.stage.theme = {options.dark, options.typeScale};
    job.captions = !options.bare;
    job.motion = options.motion == "training" ? Motion::Training
                 : options.motion == "turn"   ? Motion::Turn
                                              : Motion::Depth;
    job.seconds = options.seconds;
    if (job.motion == Motion::Training && job.histories.empty())
        throw InputError(
            "An animation over training needs a workspace, since a model file holds only its last weights.");
    if (options.depth) {
        const double extent = Composer(availableCores()).analysisOf(job.stage.subjects[0]).extent();
        if (*options.depth > extent * (1 + 1e-9))
            throw InputError("--depth is {}, but this model's pictures reach only to {:.4g}.", *options.depth, extent);
        job.stage.depth = extent > 0 ? std::min(1.0, *options.depth / extent) : 0;
    }
    requireApart(options.out, {options.model, options.data, curvesFileOf(options.model).string()});
    for (const Subject& subject : job.stage.subjects)
        requireApart(options.out, {subject.snapshot->model.experiment.data.file});

    const Interruption interruption(Interruption::Stakes::NothingToSave);
    ProgressBar bar;
    Exporter exporter(job, options.out);
    QEventLoop loop;
    std::optional<QString> problem;
    QObject::connect(&exporter, &Exporter::progressed, [&](double fraction) { bar.show(fraction, Message("frames")); });
    QObject::connect(&exporter, &Exporter::finished, [&](const QString& error) {
        problem = error;
        loop.quit();
    });
    const std::stop_callback onInterruption(interruption.token(),
                                            [&] { QMetaObject::invokeMethod(&loop, "quit", Qt::QueuedConnection); });
    loop.exec();
    if (!problem || !problem->isEmpty())
        throw problem ? JobError(Message::verbatim(problem->toStdString()))
                      : JobError("Interrupted; nothing was written.");
    for (int i = 0; i < exporter.sheet().size(); ++i)
        if (const QString& notice = exporter.sheet().canvas(i).figure().panels[0].notice; !notice.isEmpty())
            printNote(Message::verbatim(notice.toStdString()));
    return 0;
}

} // namespace odescope::commands
