#include "ui/files/reader_options.h"

#include "core/schema/setting.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QSpinBox>

namespace odescope {

ReaderOptions::ReaderOptions(Experiment& experiment, const std::function<void()>& changed) {
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins({});
    const auto place = [&](const Setting& setting, QWidget* control) {
        const int column = grid->count() / 2;
        control->setAccessibleName(text(setting.label));
        control->setToolTip(text(setting.help));
        grid->addWidget(plainLabel(text(setting.label)), 0, column);
        grid->addWidget(control, 1, column);
    };
    using Offers = std::vector<std::pair<QString, std::string>>;
    const auto offer = [&](const Setting& setting, const Offers& offers) {
        auto* const box = new QComboBox;
        for (const auto& [label, value] : offers)
            box->addItem(label);
        connect(box, &QComboBox::activated, this, [&experiment, &setting, offers, changed](int index) {
            setting.set(experiment, offers[index].second);
            changed();
        });
        place(setting, box);
    };

    offer(settingFor("data.encoding"), {{QStringLiteral("UTF-8"), ""},
                                        {tr("Western (Windows)"), "windows-1252"},
                                        {tr("Central European"), "windows-1250"},
                                        {tr("Cyrillic"), "windows-1251"},
                                        {tr("Chinese (GBK)"), "GBK"},
                                        {tr("Chinese (Big5)"), "Big5"},
                                        {tr("Japanese"), "Shift_JIS"},
                                        {tr("Korean"), "EUC-KR"}});
    offer(settingFor("data.separator"), {{tr("Automatic"), ""},
                                         {tr("Comma"), ","},
                                         {tr("Semicolon"), ";"},
                                         {tr("Tab"), "tab"},
                                         {tr("Spaces"), "space"},
                                         {tr("Bar"), "|"}});
    offer(settingFor("data.decimal"), {{tr("Automatic"), ""}, {tr("Point"), "."}, {tr("Comma"), ","}});
    for (const char* key : {"data.missing", "data.header"}) {
        Offers rules;
        for (const Choice& choice : settingFor(key).choices)
            rules.emplace_back(text(choice.label), choice.name);
        offer(settingFor(key), rules);
    }

    const Setting& skip = settingFor("data.skip");
    auto* const lines = new QSpinBox;
    lines->setMaximum(static_cast<int>(skip.maximum));
    lines->setKeyboardTracking(false);
    connect(lines, &QSpinBox::valueChanged, this, [&experiment, changed, lines](int value) {
        experiment.data.reader.skip = value;
        // An arrow that is held down must not fire again while the table is being read.
        lines->setEnabled(false);
        changed();
        lines->setEnabled(true);
        lines->setFocus();
    });
    place(skip, lines);
}

} // namespace odescope
