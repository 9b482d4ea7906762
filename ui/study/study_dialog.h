#pragma once

#include "core/study/study.h"
#include "ui/document/setup.h"
#include "ui/figures/theme.h"
#include "ui/jobs/job.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QTableWidget;

namespace odescope {

class Canvas;

/// Trains variants of the present setup over several seeds, and shows their table and curves.
class StudyDialog : public QDialog {
    Q_OBJECT

public:
    StudyDialog(Setup setup, const Theme& theme, QWidget* parent);

    /// While a study runs this only stops it, so that the dialog can say where its runs are.
    void reject() override;

private:
    StudyPlan plan() const;
    void startOrStop();
    void conclude();
    void showResults(const StudyResults& results);

    Setup setup_;
    Theme theme_;
    std::vector<QCheckBox*> strategies_;
    QComboBox* sweepKey_;
    QLineEdit* sweepValues_;
    QSpinBox* seeds_;
    QCheckBox* match_;
    QLineEdit* folder_;
    QPushButton* start_;
    QProgressBar* progress_;
    QLabel* status_;
    QTableWidget* table_;
    Canvas* curves_;
    QTimer timer_;
    Path runningFolder_;
    std::optional<StudyResults> results_;
    std::optional<Job> job_;
};

} // namespace odescope
