#pragma once

#include "core/io/source.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;
class QTableWidget;

namespace odescope {

/// Previews a table, and lets the user choose its inputs, target and task.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    ImportDialog(Table table, Source source, QWidget* parent);

    const Source& source() const { return source_; }
    const Dataset& dataset() const { return import_.dataset; }

private:
    enum Role { Input, Target, Unused };

    void readRoles();
    void showRoles();
    bool import();

    Table table_;
    Source source_;
    Import import_;
    QComboBox* task_;
    std::vector<QComboBox*> roles_;
    QLabel* summary_;
    QPushButton* accept_;
};

} // namespace odescope
