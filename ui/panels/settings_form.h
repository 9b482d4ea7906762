#pragma once

#include "core/schema/setting.h"

#include <QWidget>

class QFormLayout;

namespace odescope {

class Document;

/// A folding section with an editor for each of the given settings, made from the schema.
/// Settings that do not apply are hidden; choices that have no meaning are greyed, with the reason as their tooltip.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    SettingsForm(Document& document, const QString& title, const std::vector<const Setting*>& settings);

private:
    void refresh();
    QWidget* editorFor(const Setting& setting);
    void enter(const Setting& setting, const QString& typed);

    Document& document_;
    QWidget* body_;
    QFormLayout* form_;
    std::vector<std::pair<const Setting*, QWidget*>> editors_;
};

/// A number as people type it into a form, written as JSON has it.
QString typedNumber(const QString& typed);

} // namespace odescope
