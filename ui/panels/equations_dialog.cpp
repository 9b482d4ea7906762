#include "ui/panels/equations_dialog.h"

#include "core/io/equations/equations.h"
#include "core/io/stores/experiment_file.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/jobs/job_dialog.h"
#include "ui/panels/settings_form.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTextBlock>

#include <fmt/format.h>

namespace odescope {
namespace {

QString joined(const Names& names, QStringView separator) {
    QStringList parts;
    for (const std::string& name : names)
        parts << text(name);
    return parts.join(separator);
}

Names namesIn(const QStringList& parts) {
    Names names;
    for (const QString& part : parts)
        names.push_back(part.toStdString());
    return names;
}

std::vector<Experiment> examples() {
    std::vector<Experiment> found;
    for (const std::string& name : presetNames())
        if (const Experiment preset = *findPreset(name); preset.data.generator == Generator::Equations)
            found.push_back(preset);
    return found;
}

} // namespace

EquationsDialog::EquationsDialog(const Experiment& present, QWidget* parent)
    : QDialog(parent), experiment_{.seed = present.seed}, text_(new QPlainTextEdit), verdict_(plainLabel()) {
    setWindowTitle(tr("Dynamics"));
    resize(620, 520);
    auto* const layout = new QFormLayout(this);

    auto* const presets = new QComboBox;
    presets->setAccessibleName(tr("Example"));
    presets->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    presets->setPlaceholderText(tr("Choose one to start from"));
    for (const Experiment& example : examples())
        presets->addItem(text(example.description));
    connect(presets, &QComboBox::activated, this, [this](int index) { fillIn(examples()[index].data); });
    layout->addRow(tr("Example"), presets);

    text_->setAccessibleName(tr("Equations"));
    text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text_->setTabChangesFocus(true);
    connect(text_, &QPlainTextEdit::textChanged, this, &EquationsDialog::check);
    layout->addRow(text_);
    QLabel* const hint = plainLabel(tr("One statement in each line: x' = y,  x'' = -sin(x),  k = 2,  a start such as "
                                       "x(0) = -1..1,  or a forcing such as u = cos(t)."),
                                    QStringLiteral("hint"));
    for (QLabel* label : {verdict_, hint}) {
        label->setWordWrap(true);
        layout->addRow(label);
    }

    for (const char* key : {"data.starts", "data.samples", "data.duration", "data.noise", "data.inputs"}) {
        const Setting& setting = settingFor(key);
        auto* const line = new QLineEdit;
        const QString label = setting.kind == SettingKind::NameList ? tr("Seen variables")
                              : setting.key == "data.samples"       ? tr("Rows in each")
                                                                    : text(setting.label);
        line->setAccessibleName(label);
        line->setToolTip(text(setting.help));
        line->setPlaceholderText(setting.kind == SettingKind::NameList ? tr("all") : QString());
        layout->addRow(label, line);
        fields_.emplace_back(&setting, line);
    }

    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    accept_ = buttons->button(QDialogButtonBox::Ok);
    accept_->setText(tr("Make the series"));
    connect(buttons, &QDialogButtonBox::accepted, this, &EquationsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(tr("Draw motions instead"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this] {
                opened_ = openMotionSheet(experiment_);
                QDialog::accept();
            });
    layout->addRow(buttons);
    fillIn(present.data.generator == Generator::Equations ? present.data : findPreset("dynamics-pendulum")->data);
    text_->setFocus();
}

void EquationsDialog::fillIn(const DataSettings& data) {
    experiment_.data = data;
    text_->setPlainText(joined(data.overTime.equations, u"\n"));
    for (const auto& [setting, line] : fields_) {
        const SettingValue value = setting->get(experiment_);
        line->setText(setting->kind == SettingKind::NameList ? joined(std::get<Names>(value), u", ")
                      : setting->kind == SettingKind::Number ? QString::number(std::get<double>(value))
                                                             : QString::number(std::get<std::int64_t>(value)));
    }
}

void EquationsDialog::check() {
    const QStringList lines = text_->toPlainText().split(u'\n');
    experiment_.data.overTime.equations = namesIn(lines);
    QList<QTextEdit::ExtraSelection> marks;
    try {
        const Equations equations(experiment_.data.overTime.equations);
        verdict_->setText(
            tr("Variables: %1.").arg(joined(equations.variables(), u", ")) +
            (equations.forcings().empty() ? QString() : tr(" Forcings: %1.").arg(joined(equations.forcings(), u", "))));
    } catch (const EquationError& error) {
        verdict_->setText(text(error.message()));
        const QString& line = lines[error.line];
        const auto column = static_cast<int>(std::min(QString::fromUtf8(line.toUtf8().left(error.column)).size(),
                                                      std::max<qsizetype>(line.size() - 1, 0)));
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = QTextCursor(text_->document()->findBlockByNumber(error.line));
        mark.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, column);
        mark.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        if (!mark.cursor.hasSelection())
            mark.cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor);
        mark.format.setBackground(faded(Theme().alert(), 0.35));
    }
    text_->setExtraSelections(marks);
    accept_->setEnabled(marks.isEmpty());
}

void EquationsDialog::accept() {
    try {
        for (const auto& [setting, line] : fields_) {
            if (setting->kind == SettingKind::NameList)
                setting->set(experiment_, namesIn(line->text().replace(u',', u' ').split(u' ', Qt::SkipEmptyParts)));
            else
                applyAssignment(experiment_,
                                fmt::format("{}={}", setting->key, typedNumber(line->text()).toStdString()));
        }
        runJob(tr("Solving the equations…"),
               [&](const Progress& progress) { opened_ = openRun({}, {experiment_}, {}, progress); });
        QDialog::accept();
    } catch (const std::exception& error) {
        verdict_->setText(text(explain(error)));
    }
}

} // namespace odescope
