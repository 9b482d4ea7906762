#pragma once

#include "ui/export/exporter.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace odescope {

class FileActions;
class Session;

/// Sets up a figure or animation beside a preview. It exports the work as it was when the dialog opened.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `chosen` is the view to start with; if empty, the whole arrangement.
    ExportDialog(Session& session, FileActions& files, const Arrangement& whole, const Arrangement& chosen,
                 QWidget* parent);

    /// To the clipboard if the path is empty.
    void start(const Path& path);

private:
    void addControls(QFormLayout& form, const Arrangement& whole, const Arrangement& chosen);
    ExportJob job() const;
    void updatePreview();
    void save();
    void stop(const QString& message);

    FileActions& files_;
    ExportJob base_;
    std::vector<Arrangement> choices_;
    QFormLayout* form_;
    QComboBox* what_;
    QComboBox* format_;
    QComboBox* motion_;
    QDoubleSpinBox* seconds_;
    QComboBox* preset_;
    QDoubleSpinBox* width_;
    QDoubleSpinBox* height_;
    QSpinBox* dpi_;
    QDoubleSpinBox* type_;
    QCheckBox* dark_;
    QCheckBox* captions_;
    QLabel* preview_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* cancel_;
    QTimer previewTimer_;
    std::unique_ptr<Exporter> previewer_;
    std::unique_ptr<Exporter> exporter_;
};

} // namespace odescope
