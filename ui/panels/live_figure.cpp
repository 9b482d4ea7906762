#include "ui/panels/live_figure.h"

#include "ui/figures/catalogue.h"
#include "ui/figures/composer.h"
#include "ui/panels/session.h"
#include "ui/tools/pointer.h"

#include <QPointer>

namespace odescope {
namespace {

constexpr int frameMs = 15;
constexpr int trainingFrameMs = 24;
constexpr int chartFrameMs = 100;
constexpr int restMs = 150;
constexpr double fineDetail = 16;
/// A draft that takes longer makes the next one coarser.
constexpr int draftBudgetMs = 9;
constexpr double leastDetail = 0.4;
/// An order that takes longer shows that the pane is busy.
constexpr qint64 slowMs = 200;
constexpr qint64 longestPatienceMs = 1000;

} // namespace

LiveFigure::LiveFigure(Session& session, ViewOptions options, QWidget* parent)
    : Canvas(parent), session_(session), options_(std::move(options)), framing_(std::make_shared<Framing>()) {
    setMinimumSize(120, 70);
    setFigure({.theme = session.theme()});
    sinceOrder_.start();
    timer_.setSingleShot(true);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &LiveFigure::order);
    watch_.setInterval(slowMs / 2);
    connect(&watch_, &QTimer::timeout, this, &LiveFigure::watchOrder);

    Document& document = session.document;
    const auto* const pointer = new Pointer(*this, document, options_, session.tool);
    connect(pointer, &Pointer::optionsChanged, this, &LiveFigure::invalidate);
    connect(pointer, &Pointer::menuRequested, this, &LiveFigure::menuRequested);
    connect(&session, &Session::themeChanged, this, &LiveFigure::invalidate);
    connect(&document, &Document::acted, this, &LiveFigure::outdate);
    connect(&document, &Document::progressed, this, [this] {
        if (std::exchange(viewedStep_, session_.document.viewedStep()) != viewedStep_)
            ++wish_;
        invalidate();
    });
    connect(&document, &Document::probeChanged, this, [this] {
        if (options_.kind != ViewKind::Metrics)
            outdate();
    });
    connect(&document, &Document::depthChanged, this, [this] {
        // Another depth needs no new solve, however dear the last picture was.
        costMs_ = 0;
        if (viewInfo(options_.kind).followsDepth)
            invalidate();
        else
            setCursors(session_.document.depth(), session_.document.viewedStep());
    });
}

LiveFigure::~LiveFigure() {
    stop_.request_stop();
}

void LiveFigure::setOptions(const ViewOptions& options) {
    if (options.kind != options_.kind || options.axes != options_.axes) {
        framing_ = std::make_shared<Framing>();
        ++generation_;
        costMs_ = 0;
        stop_.request_stop();
        ++wish_;
        // The old picture must not stand under the new title.
        setFigure({.theme = session_.theme()});
    }
    options_ = options;
    invalidate();
}

void LiveFigure::showEvent(QShowEvent* /*event*/) {
    invalidate();
}

void LiveFigure::hideEvent(QHideEvent* /*event*/) {
    timer_.stop();
    abandonOrder();
}

void LiveFigure::abandonOrder() {
    need_ = Need::Draft;
    stop_.request_stop();
}

void LiveFigure::watchOrder() {
    if (sinceOrder_.elapsed() < slowMs)
        return;
    setBusy(shownWish_ == wish_ ? Busy::Renewing : Busy::Outdated);
    // Under a moving brush every order is outdated at once, so one that is about to end may.
    if (orderedWish_ != wish_ && sinceOrder_.elapsed() > std::min(2 * costMs_, longestPatienceMs))
        abandonOrder();
}

void LiveFigure::outdate() {
    ++wish_;
    invalidate();
}

void LiveFigure::resizeEvent(QResizeEvent* event) {
    Canvas::resizeEvent(event);
    invalidate();
}

void LiveFigure::invalidate() {
    need_ = Need::Draft;
    if (polishing_)
        stop_.request_stop();
    if (options_.kind == ViewKind::Metrics)
        setCursors(session_.document.depth(), session_.document.viewedStep());
    schedule();
}

void LiveFigure::schedule() {
    if (busy_ || need_ == Need::Nothing || !isVisible())
        return;
    const bool training = session_.document.playing();
    qint64 interval = options_.kind == ViewKind::Metrics ? chartFrameMs : training ? trainingFrameMs : frameMs;
    // A slow view refreshes less often, and leaves the cores to the others.
    if (training && orderedWish_ == wish_ && costMs_ > 2 * trainingFrameMs)
        interval = 3 * costMs_;
    timer_.start(need_ == Need::Polish ? restMs
                                       : static_cast<int>(std::max<qint64>(0, interval - sinceOrder_.elapsed())));
}

void LiveFigure::order() {
    const Document& document = session_.document;
    // A window that was fixed on other data would now show nothing.
    const std::pair shown(document.experiment().data.generator, document.setup().dataset->names.inputs);
    if (const auto before = std::exchange(framedData_, shown);
        before && (before->second != shown.second || (before->first != shown.first && shown.first != Generator::None)))
        options_.windows.clear();

    polishing_ = need_ == Need::Polish;
    need_ = Need::Nothing;
    busy_ = true;
    orderedWish_ = wish_;
    if (!polishing_)
        watch_.start();
    sinceOrder_.start();
    Stage stage = document.stage(session_.theme(), options_.kind == ViewKind::Metrics);
    stage.detail = polishing_ ? fineDetail : draftDetail_;
    const int step = document.snapshot()->step();
    stop_ = session_.figures.submit(
        [self = QPointer(this), stage = std::move(stage), options = options_, size = panelSize(), framing = framing_,
         step, generation = generation_](Composer& composer, const std::stop_token& stop) -> FigureQueue::Delivery {
            QElapsedTimer clock;
            clock.start();
            Figure figure = composer.compose(stage, options, size, *framing, stop);
            return [=, figure = std::move(figure), moving = framing->advance(false), cost = clock.elapsed()]() mutable {
                if (!self || self->generation_ != generation)
                    return;
                if (!self->polishing_) {
                    self->costMs_ = cost;
                    self->draftDetail_ =
                        std::clamp(self->draftDetail_ * (cost > draftBudgetMs ? 0.93 : 1.03), leastDetail, 1.0);
                }
                self->show(std::move(figure), step, size, moving);
            };
        },
        [self = QPointer(this)](const QString& error) {
            if (!self)
                return;
            self->watch_.stop();
            if (!error.isEmpty()) {
                self->setBusy(Busy::No);
                self->setFigure({.panels = {{.notice = error, .showsAxes = false}}, .theme = self->session_.theme()});
            }
            self->busy_ = self->polishing_ = false;
            self->schedule();
        });
}

void LiveFigure::show(Figure figure, int step, QSizeF composedFor, bool moving) {
    // The user may have panned on while this was composed.
    for (Panel& panel : figure.panels)
        if (need_ == Need::Draft && options_.windows.contains(panel.group) &&
            this->figure().panels.size() == figure.panels.size())
            panel.window = viewport(static_cast<int>(&panel - figure.panels.data())).window;
    shownWish_ = orderedWish_;
    setBusy(Busy::No);
    setFigure(std::move(figure));
    setCursors(session_.document.depth(), session_.document.viewedStep());
    shownStep_ = step;
    // A caption's length can depend on the size and the size on the caption, so only drafts ask for another.
    if (moving || (panelSize() != composedFor && !polishing_)) {
        need_ = Need::Draft;
    } else if (need_ == Need::Nothing && !polishing_ && options_.kind != ViewKind::Metrics &&
               !(session_.document.playing() && session_.document.setup().dataset->images)) {
        need_ = Need::Polish;
    }
    emit refreshed();
}

} // namespace odescope
