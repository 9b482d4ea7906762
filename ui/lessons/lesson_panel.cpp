#include "ui/lessons/lesson_panel.h"

#include "ui/controls/style.h"
#include "ui/controls/typeset.h"
#include "ui/files/file_actions.h"
#include "ui/jobs/job_dialog.h"
#include "ui/panels/pane_area.h"
#include "ui/panels/session.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPointer>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace odescope {
namespace {

constexpr int judgeIntervalMs = 300;

QLabel* proseLabel() {
    auto* const label = new QLabel;
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    return label;
}

} // namespace

LessonPanel::LessonPanel(Session& session, PaneArea& panes, FileActions& files)
    : session_(session), panes_(panes), files_(files), builtIn_(builtInLessons()), list_(new QListWidget),
      page_(new QWidget), heading_(toolButton(tr("All lessons"), icon(QStringLiteral("left")),
                                              tr("Leave the lesson, and go back to your own work"))),
      scroller_(new QScrollArea), text_(proseLabel()), claim_(proseLabel()),
      position_(plainLabel({}, QStringLiteral("hint"))) {
    list_->setAccessibleName(tr("Lessons"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setWordWrap(true);
    list_->setSpacing(5);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const LessonTitle& each : builtIn_)
        list_->addItem(each.title);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list_, signal, this, [this](const QListWidgetItem* item) { open(builtIn_[list_->row(item)].path); });

    heading_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(heading_, &QToolButton::clicked, &session.document, &Document::leaveLesson);
    text_->setObjectName(QStringLiteral("sidebar"));
    scroller_->setWidget(text_);
    scroller_->setWidgetResizable(true);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller_->setFocusPolicy(Qt::TabFocus);
    claim_->setObjectName(QStringLiteral("callout"));
    claim_->setAccessibleName(tr("The step's claim"));
    auto* const buttons = new QHBoxLayout;
    for (const int direction : {-1, 1}) {
        QToolButton* const button = toolButton(direction < 0 ? tr("Back") : tr("Next"), {},
                                               direction < 0 ? tr("Page Up, or ←") : tr("Page Down, or →"));
        button->setObjectName(direction < 0 ? QStringLiteral("outlined") : QStringLiteral("primary"));
        connect(button, &QToolButton::clicked, this, [this, direction] { turn(direction); });
        buttons->addWidget(button);
    }
    buttons->insertWidget(1, position_, 1, Qt::AlignCenter);
    auto* const page = new QVBoxLayout(page_);
    page->setContentsMargins({});
    page->addWidget(heading_);
    page->addWidget(scroller_, 1);
    page->addWidget(claim_);
    page->addLayout(buttons);
    page_->hide();
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 6, 10, 8);
    layout->addWidget(list_);
    layout->addWidget(page_);

    judgeTimer_.setSingleShot(true);
    judgeTimer_.setInterval(judgeIntervalMs);
    connect(&judgeTimer_, &QTimer::timeout, this, &LessonPanel::judgeClaim);
    connect(&session.document, &Document::progressed, this, &LessonPanel::judgeSoon);
    connect(&session.document, &Document::acted, this, [this] {
        stopJudging_.request_stop();
        if (lesson_ && !session_.document.inLesson())
            showList();
    });
    connect(&session, &Session::themeChanged, this, &LessonPanel::showStep);
}

void LessonPanel::open(const QString& path) {
    load(path, 0);
}

void LessonPanel::load(const QString& path, int step) {
    files_.attempt([&] {
        Lesson lesson;
        runJob(tr("Opening the lesson…"), [&](const Progress& progress) {
            lesson = readLesson(path.toStdString(), progress);
            progress.check();
        });
        enter(lesson, step < 0 ? count(lesson.steps) + step : step);
        path_ = path;
    });
}

void LessonPanel::turn(int steps) {
    if (!lesson_)
        return;
    if (index_ + steps >= 0 && index_ + steps < stepCount()) {
        files_.attempt([&] { enter(Lesson(*lesson_), index_ + steps); });
        return;
    }
    const auto place = std::ranges::find(builtIn_, path_, &LessonTitle::path) - builtIn_.begin();
    if (place < count(builtIn_) && place + steps >= 0 && place + steps < count(builtIn_))
        load(builtIn_[place + steps].path, steps > 0 ? 0 : -1);
}

void LessonPanel::enter(const Lesson& lesson, int index) {
    const LessonStep& step = lesson.steps[index];
    session_.document.enterLessonStep(step.key, tr("%1, step %2").arg(lesson.title).arg(index + 1), step.scene);
    lesson_ = lesson;
    index_ = index;
    ++generation_;
    state_ = step.claim ? ClaimState::Pending : ClaimState::None;
    evidence_.clear();
    judgeSoon();
    showStep();
    scroller_->verticalScrollBar()->setValue(0);
    list_->hide();
    page_->show();
    emit started();
}

void LessonPanel::showList() {
    lesson_.reset();
    ++generation_;
    page_->hide();
    list_->show();
}

void LessonPanel::judgeSoon() {
    stale_ = lesson_ && lesson_->steps[index_].claim;
    if (stale_ && !judging_ && !judgeTimer_.isActive())
        judgeTimer_.start();
}

void LessonPanel::showStep() {
    if (!lesson_)
        return;
    const LessonStep& step = lesson_->steps[index_];
    const Theme& theme = session_.theme();
    const int size = theme.font(theme.scale > 1 ? 1 : 1.1).pixelSize();
    const auto heading = [&](const QString& words, const QColor& colour, int pixels) {
        return QStringLiteral("<p style='margin:6px 0 0 0; font-weight:600; color:%1; font-size:%2px'>")
                   .arg(colour.name())
                   .arg(pixels) +
               words.toHtmlEscaped() + QStringLiteral("</p>");
    };
    heading_->setText(QString(lesson_->title).replace(u'&', QStringLiteral("&&")));
    text_->setText(heading(step.title, theme.ink(), size * 4 / 3) + typesetProse(step.text, size) +
                   (step.tryThis.isEmpty()
                        ? QString()
                        : heading(tr("Try"), theme.accent(), size) + typesetProse(step.tryThis, size)));
    position_->setText(tr("%1 of %2").arg(index_ + 1).arg(stepCount()));
    showVerdict();
}

void LessonPanel::judgeClaim() {
    stale_ = false;
    const std::optional<Claim> claim = lesson_ ? lesson_->steps[index_].claim : std::nullopt;
    if (!claim)
        return;
    judging_ = true;
    const Stage stage = session_.document.stage({}, false);
    const bool trained = std::ranges::all_of(session_.document.runs().active(), [&](const RunEntry* entry) {
        return entry->status.settled &&
               session_.document.snapshotOf(*entry)->step() >= entry->setup.experiment.training.steps;
    });
    stopJudging_ = session_.figures.submit(
        [=, self = QPointer(this), claim = *claim, generation = generation_,
         final = trained || !lesson_->steps[index_].scene.plays](Composer& composer,
                                                                 const std::stop_token& stop) -> FigureQueue::Delivery {
            return [=, verdict = judge(claim, stage, composer, stop)] {
                if (!self || self->generation_ != generation)
                    return;
                self->state_ = !final ? ClaimState::Pending : verdict.holds ? ClaimState::Holds : ClaimState::Fails;
                self->evidence_ = verdict.evidence;
                self->showVerdict();
            };
        },
        [self = QPointer(this)](const QString& /*error*/) {
            if (!self)
                return;
            self->judging_ = false;
            if (self->stale_)
                self->judgeTimer_.start();
        });
}

void LessonPanel::showVerdict() {
    const std::optional<Claim>& claim = lesson_->steps[index_].claim;
    claim_->setVisible(claim.has_value());
    if (!claim)
        return;
    const Theme& theme = session_.theme();
    const QString verdict = state_ == ClaimState::Holds   ? tr("✓ It holds: %1")
                            : state_ == ClaimState::Fails ? tr("✗ Not in this run: %1")
                                                          : tr("So far: %1");
    const QColor colour = state_ == ClaimState::Holds   ? theme.good()
                          : state_ == ClaimState::Fails ? theme.alert()
                                                        : theme.muted();
    claim_->setText(
        typesetProse(claim->text, theme.font().pixelSize()) +
        QStringLiteral("<b style='color:%1'>%2</b>").arg(colour.name(), verdict.arg(evidence_).toHtmlEscaped()));
}

QString LessonPanel::claimText() const {
    return lesson_->steps[index_].claim.value_or(Claim()).text + u' ' + evidence_;
}

void LessonPanel::saveStep() {
    const Document& document = session_.document;
    LessonStep step{.scene = {.views = panes_.arrangement(), .depth = document.depth(), .probe = document.probe()}};
    for (const RunEntry* entry : document.runs().active())
        step.scene.runs.push_back(entry->setup);

    QDialog dialog(this);
    dialog.setWindowTitle(tr("Save as a lesson step"));
    auto* const title = new QLineEdit;
    auto* const prose = new QPlainTextEdit;
    auto* const tryThis = new QLineEdit;
    prose->setPlaceholderText(tr("Formulas go between dollar signs, as in $z' = f_\\theta(z)$."));
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* const form = new QFormLayout(&dialog);
    form->addRow(tr("&Title"), title);
    form->addRow(tr("Te&xt"), prose);
    form->addRow(tr("Tr&y"), tryThis);
    form->addRow(buttons);
    // The words stay in the dialog until they are in a file.
    while (dialog.exec() == QDialog::Accepted) {
        QString path =
            QFileDialog::getSaveFileName(this, tr("Add the step to a lesson, or begin one"), tr("lesson.json"),
                                         tr("Lessons (*.json)"), nullptr, QFileDialog::DontConfirmOverwrite);
        if (path.isEmpty())
            continue;
        if (extensionOf(path.toStdString()) != ".json")
            path += QStringLiteral(".json");
        step.title = title->text();
        step.text = prose->toPlainText();
        step.tryThis = tryThis->text();
        if (files_.write(path, [&](const Path& chosen, const Progress& /*progress*/) { appendStep(chosen, step); }))
            return;
    }
}

} // namespace odescope
