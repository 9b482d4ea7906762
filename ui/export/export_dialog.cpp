#include "ui/export/export_dialog.h"

#include "core/base/errors.h"
#include "ui/controls/style.h"
#include "ui/figures/catalogue.h"
#include "ui/files/file_actions.h"
#include "ui/panels/session.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace odescope {
namespace {

constexpr QSize previewSize(600, 440);
constexpr double pixelsPerMillimetre = Sheet::pixelsPerInch / 25.4;
/// The size of a figure's labels at a theme's usual scale.
constexpr double usualPoints = 8.25;
constexpr std::array extensions{"png", "svg", "pdf", "csv", "gif", "mp4"};

struct PagePreset {
    const char* name;
    double width;
    double height;
    int dpi;
    double points;
};
constexpr std::array<PagePreset, 4> presets{
    {{QT_TRANSLATE_NOOP("odescope::ExportDialog", "Screen"), 254, 169.3, 96, 9},
     {QT_TRANSLATE_NOOP("odescope::ExportDialog", "Paper, one column"), 85, 80, 300, 7},
     {QT_TRANSLATE_NOOP("odescope::ExportDialog", "Paper, two columns"), 175, 110, 300, 7},
     {QT_TRANSLATE_NOOP("odescope::ExportDialog", "Slide, 16:9"), 338.7, 190.5, 144, 14}}};

QDoubleSpinBox* numberBox(double low, double high, const QString& unit) {
    auto* const box = new QDoubleSpinBox;
    box->setDecimals(1);
    box->setRange(low, high);
    box->setSuffix(u' ' + unit);
    return box;
}

} // namespace

ExportDialog::ExportDialog(Session& session, FileActions& files, const Arrangement& whole, const Arrangement& chosen,
                           QWidget* parent)
    : QDialog(parent), files_(files), base_{session.document.stage(session.theme(), true)}, form_(new QFormLayout),
      what_(new QComboBox), format_(new QComboBox), motion_(new QComboBox), seconds_(numberBox(0.5, 120, tr("s"))),
      preset_(new QComboBox), width_(numberBox(35, 1200, tr("mm"))), height_(numberBox(35, 1200, tr("mm"))),
      dpi_(new QSpinBox), type_(numberBox(4, 40, tr("pt"))), dark_(new QCheckBox(tr("Dark theme"))),
      captions_(new QCheckBox(tr("Captions"))), preview_(new QLabel), status_(plainLabel()),
      progress_(new QProgressBar), cancel_(new QPushButton(tr("Stop"))) {
    setWindowTitle(tr("Export figure or animation"));
    for (const RunEntry* entry : session.document.runs().active())
        base_.histories.push_back(entry->history());
    dark_->setChecked(session.theme().dark);
    addControls(*form_, whole, chosen);

    preview_->setFixedSize(previewSize);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setAccessibleName(tr("Preview"));
    status_->setWordWrap(true);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Close);
    connect(buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            [this] { start({}); });
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(cancel_, &QPushButton::clicked, this, [this] { stop(tr("Stopped; nothing was written.")); });
    auto* const layout = new QGridLayout(this);
    layout->addWidget(preview_, 0, 0, 1, 3);
    layout->addLayout(form_, 0, 3);
    layout->addWidget(status_, 1, 0);
    layout->addWidget(progress_, 1, 1);
    layout->addWidget(cancel_, 1, 2);
    layout->addWidget(buttons, 1, 3);

    previewTimer_.setSingleShot(true);
    connect(&previewTimer_, &QTimer::timeout, this, &ExportDialog::updatePreview);
    stop({});
    updatePreview();
}

void ExportDialog::addControls(QFormLayout& form, const Arrangement& whole, const Arrangement& chosen) {
    const auto offer = [&](const QString& name, const Arrangement& views) {
        what_->addItem(name);
        choices_.push_back(views);
    };
    if (!chosen.empty())
        offer(viewInfo(chosen[0][0].kind).title, chosen);
    offer(tr("The whole arrangement"), whole);
    const std::vector<ViewOptions> open = ExportJob{.views = whole}.flatViews();
    for (const ViewInfo& view : allViews()) {
        const auto shown = std::ranges::find(open, view.kind, &ViewOptions::kind);
        if (chosen.empty() || chosen[0][0].kind != view.kind)
            offer(view.title, {{shown == open.end() ? ViewOptions{view.kind} : *shown}});
    }
    format_->addItems({tr("PNG picture"), tr("SVG vectors"), tr("PDF vectors"), tr("CSV numbers"), tr("GIF animation"),
                       tr("MP4 film")});
    motion_->addItems({tr("Along the depth"), tr("Over training"), tr("Turning the 3-D view")});
    seconds_->setValue(base_.seconds);
    captions_->setChecked(true);
    dpi_->setRange(48, 1200);
    dpi_->setSuffix(tr(" dpi"));
    for (const PagePreset& preset : presets)
        preset_->addItem(tr(preset.name));
    const auto applyPreset = [this](int index) {
        width_->setValue(presets[index].width);
        height_->setValue(presets[index].height);
        dpi_->setValue(presets[index].dpi);
        type_->setValue(presets[index].points);
    };
    applyPreset(0);
    connect(preset_, &QComboBox::activated, this, applyPreset);

    const std::initializer_list<std::pair<QString, QWidget*>> rows{{tr("&View"), what_},     {tr("&Format"), format_},
                                                                   {tr("&Motion"), motion_}, {tr("&Length"), seconds_},
                                                                   {tr("Si&ze"), preset_},   {tr("&Width"), width_},
                                                                   {tr("&Height"), height_}, {tr("&Resolution"), dpi_},
                                                                   {tr("&Type"), type_},     {{}, dark_},
                                                                   {{}, captions_}};
    for (const auto& [label, control] : rows)
        form.addRow(label, control);
    const auto changed = [this] { previewTimer_.start(120); };
    for (QComboBox* box : {what_, format_, motion_})
        connect(box, &QComboBox::currentIndexChanged, this, changed);
    for (QDoubleSpinBox* box : {width_, height_, type_})
        connect(box, &QDoubleSpinBox::valueChanged, this, changed);
    for (QCheckBox* box : {dark_, captions_})
        connect(box, &QCheckBox::toggled, this, changed);
}

ExportJob ExportDialog::job() const {
    ExportJob result = base_;
    result.views = choices_[what_->currentIndex()];
    result.size = (QSizeF(width_->value(), height_->value()) * pixelsPerMillimetre).toSize();
    result.dpi = dpi_->value();
    result.stage.theme = {dark_->isChecked(), type_->value() / usualPoints};
    result.captions = captions_->isChecked();
    result.motion = static_cast<Motion>(motion_->currentIndex());
    result.seconds = seconds_->value();
    return result;
}

void ExportDialog::updatePreview() {
    const bool film = isAnimation(std::string(".") + extensions[format_->currentIndex()]);
    form_->setRowVisible(motion_, film);
    form_->setRowVisible(seconds_, film);
    ExportJob small = job();
    const double ratio = devicePixelRatioF();
    small.dpi =
        Sheet::pixelsPerInch * ratio * small.size.scaled(previewSize, Qt::KeepAspectRatio).width() / small.size.width();
    small.stage.detail = 8;
    previewer_ = std::make_unique<Exporter>(small, Path());
    connect(previewer_.get(), &Exporter::finished, this, [this, ratio, dpi = small.dpi] {
        QImage image = previewer_->sheet().image(dpi);
        image.setDevicePixelRatio(ratio);
        preview_->setPixmap(QPixmap::fromImage(image));
    });
}

void ExportDialog::save() {
    const QString filter =
        QStringLiteral("%1 (*.%2)").arg(format_->currentText(), QLatin1String(extensions[format_->currentIndex()]));
    if (const QString path = files_.chooseFile(tr("Export"), tr("figure"), {filter}); !path.isEmpty())
        start(path.toStdString());
}

void ExportDialog::start(const Path& path) {
    try {
        exporter_ = std::make_unique<Exporter>(job(), path);
    } catch (const Error& error) {
        stop(text(error.message()));
        return;
    }
    status_->setText(tr("Exporting…"));
    progress_->setRange(0, 0);
    progress_->show();
    cancel_->show();
    connect(exporter_.get(), &Exporter::progressed, this, [this](double fraction) {
        progress_->setRange(0, 100);
        progress_->setValue(static_cast<int>(100 * fraction));
    });
    connect(exporter_.get(), &Exporter::finished, this, [this, path, dpi = dpi_->value()](const QString& error) {
        if (error.isEmpty() && path.empty())
            QApplication::clipboard()->setImage(exporter_->sheet().image(dpi));
        exporter_.release()->deleteLater();
        stop(!error.isEmpty() ? error
             : path.empty()   ? tr("Copied to the clipboard.")
                              : tr("Saved as %1.").arg(text(path.filename().string())));
    });
}

void ExportDialog::stop(const QString& message) {
    exporter_.reset();
    status_->setText(message);
    progress_->hide();
    cancel_->hide();
}

} // namespace odescope
