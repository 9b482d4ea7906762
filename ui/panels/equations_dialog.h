#pragma once

#include "ui/document/opening.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace odescope {

/// Asks for the series of a dynamics: those of a preset, of typed equations, or a blank sheet to draw on.
class EquationsDialog : public QDialog {
    Q_OBJECT

public:
    /// It starts from the present equations, if there are any.
    EquationsDialog(const Experiment& present, QWidget* parent);

    /// After the dialog was accepted.
    Opened takeRun() { return std::move(opened_); }
    /// Solves the equations, and stays open if that fails.
    void accept() override;

private:
    void fillIn(const DataSettings& data);
    /// Marks the first fault of the text where it stands.
    void check();

    Experiment experiment_;
    Opened opened_;
    QPlainTextEdit* text_;
    QLabel* verdict_;
    QPushButton* accept_ = nullptr;
    std::vector<std::pair<const Setting*, QLineEdit*>> fields_;
};

} // namespace odescope
