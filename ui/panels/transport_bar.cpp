#include "ui/panels/transport_bar.h"

#include "core/train/trainer.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/panels/session.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace odescope {
namespace {

/// Steps a second. The usual one lets a person watch a toy problem being learned.
constexpr std::array speeds{2.0, 5.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, Run::unpaced};
constexpr int usualSpeed = 4;
constexpr double replaySeconds = 7;
/// A run spends up to an eighth as long on testing as on its steps.
constexpr double testingOverhead = 1.125;

QAction* action(QObject* owner, const QString& name, const QString& picture, const QKeySequence& keys,
                const QString& tip) {
    auto* const result = new QAction(picture.isEmpty() ? QIcon() : icon(picture), name, owner);
    result->setShortcut(keys);
    result->setToolTip(keys.isEmpty() ? tip
                                      : QStringLiteral("%1 (%2)").arg(tip, keys.toString(QKeySequence::NativeText)));
    result->setIconVisibleInMenu(false);
    return result;
}

/// Until training pauses by itself, if the computing takes long enough for anyone to ask.
std::optional<double> secondsLeft(const Snapshot& snapshot) {
    const int steps = snapshot.model.experiment.training.steps;
    const double perStep = snapshot.seconds / std::max(snapshot.step(), 1);
    if (perStep * steps < 20)
        return std::nullopt;
    return testingOverhead * perStep * (steps - snapshot.step() % steps);
}

QWidget* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* const row = new QWidget;
    auto* const layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return row;
}

} // namespace

TransportBar::TransportBar(Session& session)
    : play(action(this, tr("Play"), {}, QKeySequence(tr("Ctrl+Return")), tr("Train, or pause; Space does it too"))),
      step(action(this, tr("Step"), QStringLiteral("step"), Qt::Key_S, tr("Take one training step"))),
      reset(action(this, tr("Reset"), QStringLiteral("reset"), QKeySequence(tr("Ctrl+R")),
                   tr("Go back to the same first weights"))),
      newSeed(action(this, tr("New seed"), QStringLiteral("seed"), QKeySequence(tr("Ctrl+Shift+R")),
                     tr("Start a run with other weights, data and batches"))),
      replay(action(this, tr("Replay training"), {}, Qt::Key_R, tr("Play the run's history as a film"))),
      resume(action(this, tr("Resume from here"), {}, {}, tr("Train on from this step, as a new run"))),
      present(action(this, tr("Back to now"), {}, Qt::Key_End, tr("Show the latest step again"))), session_(session),
      speed_(new QSlider(Qt::Horizontal)), speedLabel_(plainLabel({}, QStringLiteral("hint"))), figures_(new QLabel) {
    setObjectName(QStringLiteral("transport"));
    Document& document = session.document;
    play->setIcon(icon(QStringLiteral("play"), QPalette::HighlightedText));
    replay->setCheckable(true);
    connect(play, &QAction::triggered, this, [&document] { document.setPlaying(!document.playing()); });
    connect(step, &QAction::triggered, &document, &Document::stepOnce);
    connect(reset, &QAction::triggered, &document, &Document::reset);
    connect(newSeed, &QAction::triggered, &document, &Document::newSeed);
    connect(resume, &QAction::triggered, &document, &Document::resumeFromViewedStep);
    connect(present, &QAction::triggered, this, [this] {
        replay->setChecked(false);
        session_.document.lookBack({});
    });
    connect(replay, &QAction::toggled, this, [this](bool on) {
        replayClock_.start();
        on ? replayFrames_.start(16) : replayFrames_.stop();
    });
    connect(&replayFrames_, &QTimer::timeout, this, &TransportBar::advanceReplay);

    speed_->setRange(0, count(speeds) - 1);
    speed_->setValue(usualSpeed);
    speed_->setPageStep(1);
    speed_->setFixedWidth(110);
    speed_->setAccessibleName(tr("Speed"));
    speed_->setToolTip(tr("Training steps a second"));
    speed_->setFocusPolicy(Qt::TabFocus);
    connect(speed_, &QSlider::valueChanged, this, &TransportBar::applySpeed);

    const auto labelled = [](QAction* of, const char* role = "") {
        QToolButton* const button = toolButton(of, Qt::ToolButtonTextBesideIcon);
        button->setObjectName(QLatin1String(role));
        return button;
    };
    liveControls_ =
        rowOf({labelled(step), labelled(reset), labelled(newSeed), plainLabel(tr("  Speed")), speed_, speedLabel_});
    pastControls_ = rowOf({labelled(replay, "outlined"), labelled(resume, "outlined"), labelled(present, "outlined")});
    figures_->setAccessibleName(tr("Step, loss, accuracy and NFE"));
    figures_->setTextFormat(Qt::RichText);
    figures_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    figures_->setTextInteractionFlags(Qt::NoTextInteraction);
    figures_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 8, 5);
    QToolButton* const playButton = labelled(play, "play");
    playButton->setMinimumWidth(92);
    layout->addWidget(playButton);
    layout->addWidget(liveControls_);
    layout->addWidget(pastControls_);
    layout->addWidget(figures_, 1);
    layout->addSpacing(8);

    // Numbers that change every frame cannot be read.
    figuresTimer_.setSingleShot(true);
    figuresTimer_.setInterval(90);
    connect(&figuresTimer_, &QTimer::timeout, this, &TransportBar::refreshFigures);
    connect(&document, &Document::changed, this, [this] {
        if (replayClock_.isValid() && replayClock_.elapsed() > 50)
            replay->setChecked(false);
    });
    connect(&document, &Document::changed, this, &TransportBar::applySpeed);
    connect(&document, &Document::progressed, this, &TransportBar::refresh);
    connect(&session, &Session::themeChanged, this, [this] {
        // In large type the figures need the room.
        for (QToolButton* button : findChildren<QToolButton*>())
            if (button->objectName().isEmpty())
                button->setToolButtonStyle(session_.presenting() ? Qt::ToolButtonIconOnly
                                                                 : Qt::ToolButtonTextBesideIcon);
        refresh();
    });
    applySpeed();
    refresh();
    refreshFigures();
}

QToolButton* TransportBar::addSwitch(QAction* action) {
    QToolButton* const button = toolButton(action, Qt::ToolButtonTextBesideIcon);
    layout()->addWidget(button);
    return button;
}

void TransportBar::applySpeed() {
    const double speed = speeds[speed_->value()];
    session_.document.setSpeed(speed);
    speedLabel_->setText(speed == Run::unpaced ? tr("Max")
                                               : tr("%1/s").arg(speed * stepsPerBeat(session_.document.experiment())));
}

void TransportBar::advanceReplay() {
    const double share = static_cast<double>(replayClock_.elapsed()) / 1000 / replaySeconds;
    // Most of the learning happens early, so the film starts slowly.
    Document& document = session_.document;
    document.lookBack(
        static_cast<int>(std::lerp(document.firstStep(), document.lastStep(), std::min(share * share, 1.0))));
    if (share >= 1)
        replay->setChecked(false);
}

void TransportBar::refresh() {
    const Document& document = session_.document;
    if (std::exchange(showsPause_, document.playing()) != showsPause_) {
        play->setText(showsPause_ ? tr("Pause") : tr("Play"));
        play->setIcon(icon(showsPause_ ? QStringLiteral("pause") : QStringLiteral("play"), QPalette::HighlightedText));
    }
    const bool past = document.viewedStep().has_value();
    liveControls_->setVisible(!past);
    pastControls_->setVisible(past);
    replay->setEnabled(document.lastStep() > document.firstStep());
    resume->setEnabled(past);
    present->setEnabled(past);
    if (!figuresTimer_.isActive())
        figuresTimer_.start();
}

void TransportBar::refreshFigures() {
    const SharedSnapshot snapshot = session_.document.snapshot();
    const Theme& theme = session_.theme();
    const auto cell = [&](const QString& name, const QString& value, int width) {
        return QStringLiteral("<td width=%1 style='white-space:nowrap'><span style='color:%2'>%3</span>&nbsp;<b "
                              "style='font-size:%4px'>%5</b></td>")
            .arg(static_cast<int>(width * theme.scale))
            .arg(theme.muted().name(), name, QString::number(theme.font(1.2).pixelSize()), value);
    };
    const Experiment& experiment = snapshot->model.experiment;
    const bool ended = snapshot->step() > 0 && snapshot->step() % std::max(experiment.training.steps, 1) == 0;
    const bool sampled = snapshot->dataset->size() * (snapshot->dataset->images ? 1 : experiment.data.testFraction) >
                         mostWatched(experiment);
    const bool estimated = sampled && !(ended && session_.document.runs().settled());
    QString cells = cell(tr("step"), QString::number(snapshot->step()), 80) +
                    (snapshot->scoresTrainingRows ? cell(tr("training loss"), brief(snapshot->test.loss), 160)
                                                  : cell(tr("loss"), brief(snapshot->test.loss), 112));
    if (const std::optional<double> left = secondsLeft(*snapshot); left && session_.document.playing())
        cells.prepend(
            cell(tr("%1 % ·").arg(100LL * (snapshot->step() % experiment.training.steps) / experiment.training.steps),
                 *left < 90 ? tr("%1 s left").arg(qRound(*left)) : tr("%1 min left").arg(qRound(*left / 60)), 150));
    if (snapshot->isLopsided())
        cells += cell(estimated ? tr("balanced ≈") : tr("balanced"), percent(snapshot->test.balancedAccuracy),
                      estimated ? 142 : 130);
    else if (taskOf(experiment).predictsClass())
        cells += cell(estimated ? tr("accuracy ≈") : tr("accuracy"), percent(snapshot->test.accuracy),
                      estimated ? 142 : 130);
    figures_->setText(QStringLiteral("<table align=right><tr>%1</tr></table>")
                          .arg(cells + cell(tr("NFE"), brief(std::round(snapshot->test.nfe)), 58)));
    QStringList tips(
        experiment.model.takesImages()
            ? tr("Measured on up to %1 test images, and on all of them when training ends").arg(mostWatchedImages)
        : !snapshot->scoresTrainingRows ? tr("Measured on the held-out rows")
                                        : tr("Measured on the training rows"));
    if (!snapshot->splitCaveat.empty())
        tips << text(snapshot->splitCaveat);
    if (taskOf(experiment).predictsClass())
        tips << tr("Accuracy %1, and %2 if every class counts the same")
                    .arg(percent(snapshot->test.accuracy), percent(snapshot->test.balancedAccuracy))
             << tr("A constant guess has an accuracy of %1").arg(percent(snapshot->baseline.accuracy));
    if (!std::isnan(snapshot->baseline.loss))
        tips << tr("A constant guess has a loss of %1").arg(brief(snapshot->baseline.loss));
    figures_->setToolTip(tips.join(u'\n'));
}

} // namespace odescope
