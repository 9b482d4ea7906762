#include "ui/panels/settings_form.h"

#include "core/base/errors.h"
#include "core/io/stores/experiment_file.h"
#include "ui/controls/style.h"
#include "ui/document/document.h"
#include "ui/figures/figure.h"

#include <fmt/ranges.h>

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QToolButton>
#include <QWheelEvent>

namespace odescope {
namespace {

/// The wheel scrolls the panel, and does not change a setting that happens to pass under the pointer.
class ChoiceBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString shown(const Setting& setting, const SettingValue& value) {
    if (const auto* const widths = std::get_if<Widths>(&value))
        return text(fmt::to_string(fmt::join(*widths, ", ")));
    if (setting.kind == SettingKind::Curve && std::get<Points>(value).empty())
        return QStringLiteral("circle");
    return text(std::visit([](const auto& held) { return fmt::format("{}", held); }, value));
}

} // namespace

SettingsForm::SettingsForm(Document& document, const QString& title, const std::vector<const Setting*>& settings)
    : document_(document), body_(new QWidget), form_(new QFormLayout(body_)) {
    QToolButton* const header = toolButton(title);
    header->setObjectName(QStringLiteral("section"));
    header->setCheckable(true);
    header->setIcon(icon(QStringLiteral("right")));
    header->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    header->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    header->setFixedHeight(22);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(header);
    layout->addWidget(body_);
    body_->hide();
    form_->setContentsMargins(6, 2, 0, 8);
    form_->setVerticalSpacing(4);

    connect(header, &QToolButton::toggled, this, [=, this](bool open) {
        for (size_t i = editors_.size(); i < settings.size(); ++i) {
            QWidget* const editor = editorFor(*settings[i]);
            editor->setAccessibleName(text(settings[i]->label));
            editor->setObjectName(text(settings[i]->key));
            form_->addRow(text(settings[i]->label), editor);
            form_->labelForField(editor)->setToolTip(text(settings[i]->help));
            editors_.emplace_back(settings[i], editor);
        }
        header->setIcon(icon(open ? QStringLiteral("down") : QStringLiteral("right")));
        body_->setVisible(open);
        refresh();
    });
    connect(&document, &Document::changed, this, &SettingsForm::refresh);
}

QWidget* SettingsForm::editorFor(const Setting& setting) {
    if (setting.kind == SettingKind::Flag) {
        auto* const box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this, [this, &setting](bool on) { document_.set(setting.key, on); });
        return box;
    }
    if (setting.kind == SettingKind::Choice) {
        auto* const box = new ChoiceBox;
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        for (const Choice& choice : setting.choices)
            box->addItem(text(choice.label));
        connect(box, &QComboBox::activated, this,
                [this, &setting](int index) { document_.set(setting.key, std::string(setting.choices[index].name)); });
        return box;
    }
    auto* const line = new QLineEdit;
    line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    line->setMaxLength(1 << 20);
    if (setting.kind == SettingKind::WidthList)
        line->setPlaceholderText(tr("none"));
    connect(line, &QLineEdit::editingFinished, this, [this, &setting, line] {
        if (!line->isModified())
            return;
        line->setModified(false);
        enter(setting, line->text());
    });
    return line;
}

void SettingsForm::enter(const Setting& setting, const QString& typed) {
    QString value = typed.simplified();
    if (setting.kind == SettingKind::Number)
        value = typedNumber(value);
    if (setting.kind == SettingKind::WidthList)
        value = value.replace(u',', u' ').simplified().replace(u' ', u',');
    Experiment parsed = document_.experiment();
    try {
        applyAssignment(parsed, fmt::format("{}={}", setting.key, value.toStdString()));
        document_.set(setting.key, setting.get(parsed));
    } catch (const InputError& error) {
        emit document_.failed(text(error.message()));
    }
    refresh();
}

void SettingsForm::refresh() {
    if (body_->isHidden())
        return;
    const Setup& setup = document_.setup();
    for (const auto& [setting, editor] : editors_) {
        const SettingValue value = setting->get(setup.experiment);
        form_->setRowVisible(editor, setting->applies.holds(setup.experiment));
        editor->setToolTip(text(setting->help));
        if (auto* const check = qobject_cast<QCheckBox*>(editor)) {
            const QString objection = objectionTo(setup, *setting, !std::get<bool>(value));
            check->setChecked(std::get<bool>(value));
            check->setEnabled(objection.isEmpty());
            if (!objection.isEmpty())
                check->setToolTip(objection);
        } else if (auto* const box = qobject_cast<QComboBox*>(editor)) {
            for (int i = 0; i < box->count(); ++i) {
                const Choice& choice = setting->choices[i];
                const QString objection = objectionTo(setup, *setting, std::string(choice.name));
                QStandardItem* const item = static_cast<QStandardItemModel*>(box->model())->item(i);
                item->setEnabled(objection.isEmpty());
                item->setToolTip(objection.isEmpty() ? text(choice.help) : objection);
                if (choice.name == std::get<std::string>(value))
                    box->setCurrentIndex(i);
            }
        } else if (auto* const line = static_cast<QLineEdit*>(editor); !line->isModified()) {
            line->setText(shown(*setting, value));
        }
    }
}

QString typedNumber(const QString& typed) {
    const QString number = typed.simplified().replace(u',', u'.');
    return number.startsWith(u'.') ? u'0' + number : number;
}

} // namespace odescope
