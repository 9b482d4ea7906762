#include "ui/panels/depth_bar.h"

#include "core/io/tables/dates.h"
#include "ui/controls/style.h"
#include "ui/figures/composer.h"
#include "ui/panels/session.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QSlider>
#include <QToolButton>

namespace odescope {
namespace {

constexpr int sliderSteps = 1000;
constexpr double secondsPerPass = 3;
/// As a share of a pass, so that the eye can take in the end before it starts again.
constexpr double restAtEnd = 0.3;

} // namespace

DepthBar::DepthBar(Session& session)
    : session_(session),
      play_(toolButton(tr("Play the depth"), icon(QStringLiteral("play")), tr("Play the depth (D)"))),
      slider_(new QSlider(Qt::Horizontal)), value_(plainLabel()) {
    setObjectName(QStringLiteral("card"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    play_->setCheckable(true);
    play_->setShortcut(Qt::Key_D);
    slider_->setRange(0, sliderSteps);
    slider_->setSingleStep(sliderSteps / 50);
    slider_->setPageStep(sliderSteps / 10);
    slider_->setAccessibleName(tr("Depth"));
    slider_->setFocusPolicy(Qt::TabFocus);
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 2, 10, 2);
    layout->addWidget(play_);
    layout->addWidget(plainLabel(tr("Depth"), QStringLiteral("heading")));
    layout->addWidget(slider_, 1);
    layout->addWidget(value_);

    frames_.setInterval(16);
    frames_.setTimerType(Qt::PreciseTimer);
    connect(&frames_, &QTimer::timeout, this, &DepthBar::advance);
    connect(play_, &QToolButton::toggled, this, &DepthBar::setPlaying);
    connect(slider_, &QSlider::valueChanged, this, [this](int value) {
        play_->setChecked(false);
        session_.document.setDepth(static_cast<double>(value) / sliderSteps);
    });
    connect(&session.document, &Document::depthChanged, this, &DepthBar::refresh);
    connect(&session.document, &Document::progressed, this, &DepthBar::measureExtent);
    // A slow solve of a model that is gone must not go on.
    connect(&session.document, &Document::acted, this, [this] { stop_.request_stop(); });
    connect(&session, &Session::themeChanged, this, &DepthBar::refresh);
    refresh();
}

void DepthBar::setPlaying(bool playing) {
    play_->setIcon(icon(playing ? QStringLiteral("pause") : QStringLiteral("play")));
    const double played = alongPlay(session_.document.depth());
    startDepth_ = played < 1 ? played : 0;
    clock_.start();
    playing ? frames_.start() : frames_.stop();
}

/// A density plays backwards, from noise to data.
double DepthBar::alongPlay(double depth) const {
    return taskOf(session_.document.experiment()).hasBase ? std::max(0.0, 1 - depth) : depth;
}

void DepthBar::advance() {
    session_.document.setDepth(alongPlay(
        std::fmod(startDepth_ + static_cast<double>(clock_.elapsed()) / 1000 / secondsPerPass, 1 + restAtEnd)));
}

/// Under adaptive depth the slider's end is the deepest stop, which takes a solve to find.
void DepthBar::measureExtent() {
    extentIsStale_ = measuring_;
    if (std::exchange(measuring_, true))
        return;
    const Document& document = session_.document;
    const Stage stage = document.stage({}, false);
    const Subject subject = *std::ranges::find(stage.subjects, document.runs().selected().colour, &Subject::colour);
    stop_ = session_.figures.submit(
        [self = QPointer(this), subject](Composer& composer, const std::stop_token& stop) -> FigureQueue::Delivery {
            return [self, extent = composer.analysisOf(subject, stop).extent()] {
                if (self)
                    self->extent_ = extent;
            };
        },
        [self = QPointer(this)](const QString& /*error*/) {
            if (!self)
                return;
            self->refresh();
            QTimer::singleShot(100, self, [self] {
                self->measuring_ = false;
                if (self->extentIsStale_)
                    self->measureExtent();
            });
        });
}

void DepthBar::refresh() {
    const double depth = session_.document.depth();
    const QSignalBlocker quiet(slider_);
    slider_->setValue(static_cast<int>(std::lround(depth * sliderSteps)));
    value_->setFixedSize(static_cast<int>(112 * session_.theme().scale), static_cast<int>(20 * session_.theme().scale));
    const SharedSnapshot snapshot = session_.document.snapshot();
    const Encoding& encoding = snapshot->model.encoding;
    if (!encoding.names.time.empty()) {
        const double time = encoding.time.decode(0, depth * extent_);
        value_->setText(encoding.names.dates ? text(dateText(std::floor(time)))
                                             : tr("time %1").arg(time, 0, 'g', time > 1e4 ? 10 : 4));
        return;
    }
    value_->setText(tr("s = %1 of %2").arg(depth * extent_, 0, 'f', 2).arg(std::round(100 * extent_) / 100));
}

} // namespace odescope
