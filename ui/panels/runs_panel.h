#pragma once

#include <QTimer>
#include <QWidget>

class QTableWidget;

namespace odescope {

class Session;

/// The table of runs, where they are selected, put side by side and removed.
class RunsPanel : public QWidget {
    Q_OBJECT

public:
    /// `buttons` stand under the table.
    RunsPanel(Session& session, const QList<QAction*>& buttons);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void choose(int row, int column);

    Session& session_;
    QTableWidget* table_;
    QTimer timer_;
    std::vector<int> ids_;
};

} // namespace odescope
