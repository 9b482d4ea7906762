#include "ui/widgets/import_dialog.h"

#include "core/base/errors.h"
#include "core/config/setting.h"
#include "core/io/table_columns.h"
#include "ui/figures/figure.h"
#include "ui/widgets/style.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

namespace odescope {
namespace {

constexpr int previewRows = 30;

} // namespace

ImportDialog::ImportDialog(Table table, Source source, QWidget* parent)
    : QDialog(parent), table_(std::move(table)), source_(std::move(source)), task_(new QComboBox),
      summary_(plainLabel()) {
    setWindowTitle(tr("Open table"));
    resize(780, 500);
    auto* const preview = new QTableWidget(1 + std::min(table_.rows(), previewRows), table_.columns());
    preview->setAccessibleName(tr("The table's first rows"));
    preview->setEditTriggers(QAbstractItemView::NoEditTriggers);
    preview->setVerticalHeaderItem(0, new QTableWidgetItem(tr("Use as")));
    for (int row = 1; row < preview->rowCount(); ++row)
        preview->setVerticalHeaderItem(row, new QTableWidgetItem(QString::number(row)));
    for (int column = 0; column < table_.columns(); ++column) {
        preview->setHorizontalHeaderItem(column, new QTableWidgetItem(text(table_.names()[column])));
        auto* const role = roles_.emplace_back(new QComboBox);
        role->addItems({tr("Input"), tr("Target"), tr("Unused")});
        role->setAccessibleName(tr("Use of column %1").arg(column + 1));
        connect(role, &QComboBox::activated, this, &ImportDialog::readRoles);
        preview->setCellWidget(0, column, role);
        for (int row = 1; row < preview->rowCount(); ++row)
            preview->setItem(row, column, new QTableWidgetItem(text(table_.cell(row - 1, column).substr(0, 200))));
    }
    const Setting& task = settingFor("task");
    for (const Choice& choice : task.choices)
        task_->addItem(text(choice.label));
    connect(task_, &QComboBox::activated, this, [this](int index) {
        source_.experiment.task = static_cast<Task>(index);
        if (import())
            showRoles();
    });

    summary_->setWordWrap(true);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    accept_ = buttons->button(QDialogButtonBox::Open);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* const layout = new QFormLayout(this);
    layout->addRow(preview);
    layout->addRow(tr("Task"), task_);
    layout->addRow(summary_);
    layout->addRow(buttons);
    if (import())
        showRoles();
    accept_->setFocus();
}

bool ImportDialog::import() {
    QStringList lines;
    try {
        import_ = importTable(table_, source_.experiment);
        const Experiment experiment = createModel(source_.experiment, import_.dataset).experiment;
        for (const std::string& note : import_.notes)
            lines << text(note);
        lines << tr("The task is %1.").arg(text(choiceName(experiment, "task")));
        accept_->setEnabled(true);
    } catch (const InputError& error) {
        lines << QString::fromUtf8(error.what());
        accept_->setEnabled(false);
    }
    summary_->setText(lines.mid(std::max<qsizetype>(0, lines.size() - 6)).join(u'\n'));
    return accept_->isEnabled();
}

void ImportDialog::showRoles() {
    const ColumnNames& names = import_.dataset.names;
    for (int column = 0; column < table_.columns(); ++column) {
        const std::string& name = table_.names()[column];
        const auto comesFromColumn = [&](const std::string& input) {
            return input == name || input.starts_with(indicatorName(name, ""));
        };
        roles_[column]->setCurrentIndex(std::ranges::count(names.targets, name) > 0          ? Target
                                        : std::ranges::any_of(names.inputs, comesFromColumn) ? Input
                                                                                             : Unused);
    }
}

void ImportDialog::readRoles() {
    DataSettings& data = source_.experiment.data;
    data.inputs = data.target = {};
    for (int column = 0; column < table_.columns(); ++column)
        if (roles_[column]->currentIndex() != Unused)
            (roles_[column]->currentIndex() == Input ? data.inputs : data.target).push_back(table_.names()[column]);
    if (import() && (data.inputs.empty() || (data.target.empty() && !import_.dataset.names.targets.empty()))) {
        summary_->setText(tr("Choose at least one input, and a target unless the task is density or tracking."));
        accept_->setEnabled(false);
    }
}

} // namespace odescope
