#include "ui/panels/runs_panel.h"

#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/panels/session.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>
#include <QToolButton>

namespace odescope {
namespace {

/// Each run takes two rows: its name across the table, and its figures below.
constexpr int rowsPerRun = 2;
constexpr int columns = 6;

QString sourceName(const Experiment& experiment) {
    const DataSettings& data = experiment.data;
    if (data.generator != Generator::None)
        return text(choiceName(experiment, "data.generator"));
    return data.file.empty() ? RunsPanel::tr("a drawing") : text(data.file).section(u'/', -1);
}

} // namespace

RunsPanel::RunsPanel(Session& session, const QList<QAction*>& buttons)
    : session_(session), table_(new QTableWidget(0, columns)) {
    table_->setAccessibleName(tr("Runs"));
    table_->setFrameShape(QFrame::NoFrame);
    table_->setShowGrid(false);
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setFocusPolicy(Qt::TabFocus);
    table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setMinimumSectionSize(20);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    for (const int column : {0, columns - 1}) {
        table_->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Fixed);
        table_->setColumnWidth(column, 22);
    }
    // A small loss is the widest of the figures.
    table_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Fixed);
    table_->setColumnWidth(1, 76);
    connect(table_, &QTableWidget::cellClicked, this, &RunsPanel::choose);
    connect(table_, &QTableWidget::cellActivated, this, [this](int row) { choose(row, 1); });
    connect(table_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
        if (const int id = ids_[item->row() / rowsPerRun]; session_.document.runs().find(id))
            session_.document.setRunActive(id, item->checkState() == Qt::Checked);
    });

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->addWidget(plainLabel(tr("RUNS"), QStringLiteral("heading")));
    layout->addWidget(table_, 1);
    QLabel* const hint =
        plainLabel(tr("Tick up to %n runs to train them side by side. A run stays until you remove it.", nullptr,
                      RunSet::mostActive),
                   QStringLiteral("hint"));
    hint->setWordWrap(true);
    layout->addWidget(hint);
    for (QAction* action : buttons) {
        QToolButton* const button = toolButton(action, Qt::ToolButtonTextOnly);
        button->setObjectName(QStringLiteral("outlined"));
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        layout->addWidget(button);
    }

    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &RunsPanel::refresh);
    connect(&session.document, &Document::changed, this, [this] { timer_.start(0); });
    connect(&session, &Session::themeChanged, this, [this] { timer_.start(0); });
    connect(&session.document, &Document::progressed, this, [this] {
        if (!timer_.isActive())
            timer_.start(200);
    });
}

void RunsPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void RunsPanel::choose(int row, int column) {
    const int id = ids_[row / rowsPerRun];
    if (column == 0 || !session_.document.runs().find(id))
        return;
    if (column == columns - 1 && row % rowsPerRun == 0)
        session_.document.removeRun(id);
    else
        session_.document.selectRun(id);
}

void RunsPanel::refresh() {
    if (!isVisible())
        return;
    const Document& document = session_.document;
    const RunSet& runs = document.runs();
    const Theme& theme = session_.theme();
    const bool classes = taskOf(document.experiment()).predictsClass();
    const bool balanced = document.snapshot()->isLopsided();
    const QSignalBlocker quiet(table_);
    table_->setHorizontalHeaderLabels({{},
                                       !classes   ? tr("Loss")
                                       : balanced ? tr("Balanced")
                                                  : tr("Accuracy"),
                                       tr("NFE"),
                                       tr("Params"),
                                       tr("Time"),
                                       {}});
    const bool grew = count(runs.all()) > count(ids_);
    table_->setRowCount(rowsPerRun * count(runs.all()));
    ids_.clear();
    for (const RunEntry& entry : runs.all()) {
        const int row = rowsPerRun * count(ids_);
        ids_.push_back(entry.id);
        const auto cell = [&](int r, int column, const QString& words) {
            if (!table_->item(r, column))
                table_->setItem(r, column, new QTableWidgetItem);
            QTableWidgetItem* const item = table_->item(r, column);
            item->setText(words);
            item->setTextAlignment(r == row ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignCenter);
            item->setBackground(&entry == &runs.selected() ? theme.desk() : theme.paper());
            return item;
        };
        cell(row, 0, {})->setCheckState(entry.active ? Qt::Checked : Qt::Unchecked);
        const QString source = sourceName(entry.setup.experiment);
        QTableWidgetItem* const name = cell(
            row, 1, source == sourceName(document.experiment()) ? entry.name : tr("%1 on %2").arg(entry.name, source));
        name->setForeground(entry.active ? theme.runColour(entry.colour) : theme.muted());
        name->setFont(theme.font(1, true));
        if (table_->columnSpan(row, 1) == 1)
            table_->setSpan(row, 1, 1, columns - 2);
        cell(row, columns - 1, runs.all().size() > 1 ? QStringLiteral("×") : QString())
            ->setToolTip(tr("Remove this run"));

        const SharedSnapshot snapshot = document.snapshotOf(entry);

        const QStringList figures{{},
                                  !classes
                                      ? brief(snapshot->test.loss)
                                      : percent(balanced ? snapshot->test.balancedAccuracy : snapshot->test.accuracy),
                                  brief(std::round(snapshot->test.nfe)),
                                  QString::number(snapshot->model.weights.size()),
                                  tr("%1 s").arg(snapshot->seconds, 0, 'f', 2),
                                  {}};
        for (int column = 0; column < columns; ++column)
            cell(row + 1, column, figures[column]);
    }
    if (grew)
        table_->scrollToItem(table_->item(rowsPerRun * static_cast<int>(&runs.selected() - runs.all().data()) + 1, 0));
}

} // namespace odescope
