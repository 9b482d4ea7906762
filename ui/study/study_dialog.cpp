#include "ui/study/study_dialog.h"

#include "core/base/errors.h"
#include "core/study/study_table.h"
#include "ui/controls/style.h"
#include "ui/figures/canvas.h"
#include "ui/study/study_report.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTableWidget>

namespace odescope {
namespace {

QHBoxLayout* inRow(std::initializer_list<QWidget*> widgets) {
    auto* const row = new QHBoxLayout;
    for (QWidget* widget : widgets)
        row->addWidget(widget);
    return row;
}

/// A folder that holds no other study's results.
QString freshFolder() {
    const Path documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation).toStdString();
    return text(unusedBeside(documents / "odescope-study", "").string());
}

} // namespace

StudyDialog::StudyDialog(Setup setup, const Theme& theme, QWidget* parent)
    : QDialog(parent), setup_(std::move(setup)), theme_{theme.dark}, sweepKey_(new QComboBox),
      sweepValues_(new QLineEdit), seeds_(new QSpinBox), match_(new QCheckBox(tr("Match parameter counts"))),
      folder_(new QLineEdit(freshFolder())), start_(new QPushButton(tr("Start"))), progress_(new QProgressBar),
      status_(plainLabel()), table_(new QTableWidget), curves_(new Canvas) {
    setWindowTitle(tr("Study over seeds"));
    resize(980, 680);
    auto* const choices = new QHBoxLayout;
    const Names usual = usualStrategies(setup_.experiment);
    for (const std::string& name : strategyNames()) {
        choices->addWidget(strategies_.emplace_back(new QCheckBox(text(name))));
        strategies_.back()->setChecked(std::ranges::count(usual, name) > 0);
    }
    sweepKey_->addItem(tr("No sweep"));
    for (const Setting& setting : schema())
        sweepKey_->addItem(text(setting.key));
    sweepKey_->setAccessibleName(tr("Setting to sweep"));
    sweepValues_->setAccessibleName(tr("Values to sweep"));
    sweepValues_->setPlaceholderText(tr("values, such as 1, 2, 4 or [16], [32, 32]"));
    seeds_->setRange(1, 1000);
    seeds_->setValue(StudyPlan().seeds);
    seeds_->setAccessibleName(tr("Seeds"));
    folder_->setAccessibleName(tr("Folder"));
    folder_->setToolTip(tr("Runs that this folder already holds are not trained again."));
    auto* const browse = new QPushButton(tr("Choose…"));
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString chosen = QFileDialog::getExistingDirectory(this, tr("Folder for the study"));
            !chosen.isEmpty())
            folder_->setText(chosen);
    });
    status_->setWordWrap(true);
    start_->setDefault(true);
    table_->setAccessibleName(tr("Results"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->verticalHeader()->hide();
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->setFixedHeight(185);
    curves_->setFigure({.panels = {{.notice = tr("The curves appear here."), .showsAxes = false}}, .theme = theme_});
    curves_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    auto* const form = new QFormLayout(this);
    form->addRow(tr("Strategies"), choices);
    form->addRow(tr("Sweep"), inRow({sweepKey_, sweepValues_}));
    form->addRow(tr("Seeds"), inRow({seeds_, match_}));
    form->addRow(tr("Folder"), inRow({folder_, browse}));
    auto* const close = new QPushButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &StudyDialog::reject);
    form->addRow(start_, inRow({progress_, close}));
    for (QWidget* wide : std::initializer_list<QWidget*>{status_, table_, curves_})
        form->addRow(wide);
    connect(start_, &QPushButton::clicked, this, &StudyDialog::startOrStop);
    connect(&timer_, &QTimer::timeout, this,
            [this] { progress_->setValue(static_cast<int>(std::lround(100 * job_->fraction()))); });
}

void StudyDialog::reject() {
    if (timer_.isActive())
        job_->cancel();
    else
        QDialog::reject();
}

StudyPlan StudyDialog::plan() const {
    StudyPlan result{.base = setup_.experiment, .seeds = seeds_->value(), .matchParameters = match_->isChecked()};
    if (setup_.experiment.data.generator == Generator::None || setup_.dataset->images)
        result.dataset = *setup_.dataset;
    for (size_t i = 0; i < strategies_.size(); ++i)
        if (strategies_[i]->isChecked())
            result.strategies.push_back(strategyNames()[i]);
    if (sweepKey_->currentIndex() > 0)
        result.sweep = (sweepKey_->currentText() + u'=' + sweepValues_->text()).toStdString();
    return result;
}

void StudyDialog::startOrStop() {
    if (timer_.isActive()) {
        job_->cancel();
        return;
    }
    runningFolder_ = folder_->text().toStdString();
    try {
        job_.emplace([this, chosen = plan()](const Progress& progress) {
            requireStudyFolder(runningFolder_);
            results_ = runStudy(chosen, runningFolder_, progress.stop(),
                                [&](double fraction, int /*done*/, int /*total*/) { progress.tell(fraction); });
        });
    } catch (const JobError& error) {
        status_->setText(text(error.message()));
        return;
    }
    connect(&*job_, &Job::finished, this, &StudyDialog::conclude);
    start_->setText(tr("Stop"));
    status_->setText(tr("Training…"));
    timer_.start(50);
}

void StudyDialog::conclude() {
    timer_.stop();
    start_->setText(tr("Start"));
    try {
        job_->conclude();
        if (results_)
            showResults(*results_);
        else
            status_->setText(tr("Stopped. The runs so far are kept, and Start goes on from them."));
    } catch (const std::exception& error) {
        status_->setText(text(explain(error)));
    }
}

void StudyDialog::showResults(const StudyResults& results) {
    const std::vector<Names> rows = studyTable(results);
    table_->setRowCount(count(rows) - 1);
    table_->setColumnCount(count(rows[0]));
    for (int column = 0; column < count(rows[0]); ++column) {
        table_->setHorizontalHeaderItem(column, new QTableWidgetItem(text(rows[0][column])));
        for (int row = 1; row < count(rows); ++row) {
            table_->setItem(row - 1, column, new QTableWidgetItem(text(rows[row][column])));
            table_->item(row - 1, column)->setTextAlignment(Qt::AlignCenter);
        }
    }
    curves_->setFigure(studyFigure(results, theme_));
    progress_->setValue(100);
    writeStudyReport(runningFolder_, results);
    status_->setText(text(Message::joined(studyCautions(results))
                              .then(Message("The table and the curves are saved in {}.", runningFolder_.string()))));
}

} // namespace odescope
