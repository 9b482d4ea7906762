#include "ui/files/import_dialog.h"

#include "core/base/errors.h"
#include "core/io/tables/table_columns.h"
#include "core/model/architecture.h"
#include "core/schema/setting.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/files/reader_options.h"
#include "ui/jobs/job_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTableWidget>

#include <set>

namespace odescope {
namespace {

constexpr int previewRows = 30;
constexpr int mostColumnsInView = 64;
/// Up to this size every change checks all cells, as it takes no time. A larger table is checked again on Open.
constexpr std::int64_t fewCells = 200'000;

} // namespace

ImportDialog::ImportDialog(Source source, QWidget* parent) : QDialog(parent), source_(std::move(source)) {
    const std::string& file = source_.experiment.data.file;
    runJob(tr("Opening %1…").arg(QFileInfo(text(file)).fileName()), [&](const Progress& progress) {
        try {
            read(progress);
        } catch (const EncodingError& error) {
            verdict_ = {error.message()};
        }
    });
    setWindowTitle(tr("Open table"));
    resize(780, 500);
    preview_ = new QTableWidget;
    preview_->setAccessibleName(tr("The table's first rows"));
    preview_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    connect(preview_->horizontalScrollBar(), &QScrollBar::valueChanged, this,
            [this] { addBoxesFrom(std::max(0, preview_->columnAt(0))); });
    task_ = new QComboBox;
    const Setting& task = settingFor("task");
    for (const Choice& choice : task.choices)
        task_->addItem(text(choice.label));
    connect(task_, &QComboBox::activated, this, [this](int index) {
        source_.experiment.task = static_cast<Task>(index);
        // The roles of a record's columns and those of any other table's do not carry over.
        if (DataSettings& data = source_.experiment.data;
            taskOf(source_.experiment).runsInTime != import_.dataset.isSeries()) {
            data.inputs = data.target = {};
            data.overTime = {};
        }
        reconsider(false);
        if (usable_)
            showRoles();
    });

    summary_ = plainLabel();
    summary_->setWordWrap(true);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    accept_ = buttons->button(QDialogButtonBox::Open);
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* const layout = new QFormLayout(this);
    auto* const options = new ReaderOptions(source_.experiment, [this] { reread(); });
    layout->addRow(options);
    layout->addRow(preview_);
    layout->addRow(tr("Task"), task_);
    layout->addRow(summary_);
    layout->addRow(buttons);
    showTable();
    accept_->setFocus();
}

void ImportDialog::read(const Progress& progress) {
    usable_ = hasRows_ = false;
    import_ = {};
    importer_.reset();
    table_.reset();
    const DataSettings& data = source_.experiment.data;
    importer_.emplace(table_.emplace(Table::read(data.file, progress.part(0, 0.6), data.reader)));
    judge(true, progress.part(0.6, 1));
}

void ImportDialog::reread() {
    // The columns may have other names now.
    source_.experiment.data.inputs = source_.experiment.data.target = source_.experiment.data.reader.categorical = {};
    source_.experiment.data.overTime = {};
    preview_->setColumnCount(0);
    try {
        runJob(tr("Reading the table…"), [&](const Progress& progress) { read(progress); });
    } catch (const std::exception& error) {
        verdict_ = {explain(error)};
    }
    showTable();
}

void ImportDialog::showTable() {
    showVerdict();
    task_->setEnabled(table_.has_value());
    if (!table_)
        return;
    preview_->setRowCount(1 + std::min(table_->rows(), previewRows));
    preview_->setColumnCount(table_->columns());
    preview_->setVerticalHeaderItem(0, new QTableWidgetItem(tr("Use as")));
    for (int row = 1; row < preview_->rowCount(); ++row)
        preview_->setVerticalHeaderItem(row, new QTableWidgetItem(QString::number(row)));
    for (int column = 0; column < table_->columns(); ++column) {
        preview_->setHorizontalHeaderItem(column, new QTableWidgetItem(text(table_->names()[column])));
        for (int row = 1; row < preview_->rowCount(); ++row)
            preview_->setItem(row, column, new QTableWidgetItem(text(table_->cell(row - 1, column).substr(0, 200))));
    }
    roles_.assign(table_->columns(), Input);
    addBoxesFrom(0);
    showRoles();
}

void ImportDialog::addBoxesFrom(int column) {
    for (const int end = std::min(preview_->columnCount(), column + mostColumnsInView); column < end; ++column) {
        if (preview_->cellWidget(0, column))
            continue;
        auto* const box = new QComboBox;
        box->addItems(
            {tr("Categories"), tr("Input"), tr("Target"), tr("Time"), tr("Series"), tr("Forcing"), tr("Unused")});
        box->setCurrentIndex(roles_[column]);
        box->setAccessibleName(tr("Use of column %1").arg(column + 1));
        connect(box, &QComboBox::activated, this, [this, column](int role) {
            roles_[column] = static_cast<Role>(role);
            readRoles();
        });
        preview_->setCellWidget(0, column, box);
    }
}

void ImportDialog::judge(bool withRows, const Progress& progress) {
    usable_ = hasRows_ = false;
    verdict_.clear();
    try {
        import_ = importer_->plan(source_.experiment, progress);
        const Experiment experiment = fittedTo(import_.dataset, source_.experiment);
        const Architecture meaningful(experiment);
        if (withRows || std::int64_t{table_->rows()} * table_->columns() <= fewCells) {
            import_ = importer_->read(source_.experiment, progress);
            hasRows_ = true;
        }
        verdict_ = import_.notes;
        verdict_.push_back(Message("The task is {}.", choiceName(experiment, "task")));
        usable_ = true;
    } catch (const InputError& error) {
        verdict_ = {error.message()};
    }
}

void ImportDialog::reconsider(bool withRows) {
    try {
        runJob(tr("Reading the columns…"), [&](const Progress& progress) { judge(withRows, progress); });
        showVerdict();
    } catch (const std::exception& error) {
        summary_->setText(text(explain(error)));
        accept_->setEnabled(true);
    }
}

void ImportDialog::showVerdict() {
    QStringList lines;
    for (const Message& line : verdict_)
        lines << text(line);
    summary_->setText(lines.mid(std::max<qsizetype>(0, lines.size() - 6)).join(u'\n'));
    accept_->setEnabled(usable_);
}

void ImportDialog::accept() {
    if (table_ && !hasRows_)
        reconsider(true);
    if (usable_)
        QDialog::accept();
}

void ImportDialog::showRoles() {
    const ColumnNames& names = import_.dataset.names;
    const std::set<std::string> inputs(names.inputs.begin(), names.inputs.end());
    for (int column = 0; column < table_->columns() && !inputs.empty(); ++column) {
        const std::string& name = table_->names()[column];
        const std::string prefix = indicatorName(name, "");
        const auto indicator = inputs.lower_bound(prefix);
        const bool hasIndicators = indicator != inputs.end() && indicator->starts_with(prefix);
        roles_[column] = !name.empty() && name == names.time            ? Time
                         : !name.empty() && name == names.series        ? Series
                         : std::ranges::count(names.forcings, name) > 0 ? Forcing
                         : std::ranges::count(names.targets, name) > 0  ? Target
                         : inputs.contains(name)                        ? Input
                         : hasIndicators                                ? Categories
                                                                        : Unused;
        if (auto* const box = static_cast<QComboBox*>(preview_->cellWidget(0, column)))
            box->setCurrentIndex(roles_[column]);
    }
}

void ImportDialog::readRoles() {
    DataSettings& data = source_.experiment.data;
    data.inputs = data.target = data.reader.categorical = {};
    data.overTime = {};
    // With a target the table is no record in time, and its time is an input like any other.
    if (std::ranges::count(roles_, Target) > 0 && !taskOf(source_.experiment).runsInTime)
        std::ranges::replace_if(
            roles_, [](Role role) { return role == Time || role == Series || role == Forcing; }, Input);
    for (int column = 0; column < table_->columns(); ++column)
        if (auto* const box = static_cast<QComboBox*>(preview_->cellWidget(0, column)))
            box->setCurrentIndex(roles_[column]);
    table_->setCategorical({});
    for (int column = 0; column < table_->columns(); ++column) {
        if (roles_[column] == Time || roles_[column] == Series)
            (roles_[column] == Time ? data.overTime.time : data.overTime.series) = table_->names()[column];
        else if (roles_[column] != Unused)
            (roles_[column] == Target    ? data.target
             : roles_[column] == Forcing ? data.overTime.forcings
                                         : data.inputs)
                .push_back(table_->names()[column]);
        if (roles_[column] == Categories && table_->isNumeric(column))
            data.reader.categorical.push_back(table_->names()[column]);
    }
    table_->setCategorical(data.reader.categorical);
    reconsider(false);
    if (usable_ && (data.inputs.empty() || (data.target.empty() && !import_.dataset.names.targets.empty()))) {
        summary_->setText(
            tr("Choose at least one input, and a target unless the task is density, tracking or dynamics."));
        accept_->setEnabled(false);
    }
}

} // namespace odescope
