#pragma once

#include "core/io/source.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;
class QTableWidget;

namespace odescope {

/// Previews a table, and lets the user choose how it is read, and its inputs, target and task.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// Reads the source's table as a job. Throws InputError if it is none, or Cancelled. Text in another encoding is
    /// left for the user to name.
    ImportDialog(Source source, QWidget* parent);

    const Source& source() const { return source_; }
    /// After the dialog was accepted.
    Dataset takeDataset() { return std::move(import_.dataset); }
    /// Reads the rows if that is still to do, and stays open if one is at fault.
    void accept() override;

private:
    enum Role { Categories, Input, Target, Time, Series, Forcing, Unused };

    /// Reads the file under the present reader settings. It may run in a job.
    void read(const Progress& progress);
    void reread();
    void showTable();
    /// Thousands of boxes take seconds to make, so they are made as their columns come into view.
    void addBoxesFrom(int column);
    void readRoles();
    void showRoles();
    /// Applies the present choices. It throws only Cancelled, and may run in a job.
    void judge(bool withRows, const Progress& progress);
    void reconsider(bool withRows);
    void showVerdict();

    std::optional<Table> table_;
    std::optional<TableImporter> importer_;
    Source source_;
    Import import_;
    bool hasRows_ = false;
    Messages verdict_;
    bool usable_ = false;
    QComboBox* task_ = nullptr;
    QTableWidget* preview_ = nullptr;
    std::vector<Role> roles_;
    QLabel* summary_ = nullptr;
    QPushButton* accept_;
};

} // namespace odescope
