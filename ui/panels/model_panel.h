#pragma once

#include "core/schema/setting.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace odescope {

class Session;

/// The live equation, the strategies as named choices, and the folded forms with the numbers behind them.
class ModelPanel : public QWidget {
    Q_OBJECT

public:
    explicit ModelPanel(Session& session);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Option {
        const Setting* setting;
        SettingValue value;
        std::optional<SettingValue> off; ///< for an option that is switched off by a second click
        QString label;
        QString help;
        QToolButton* button = nullptr;
    };

    bool asksForSeries(const Option& option) const;
    QWidget* addRow(const QString& title, std::vector<Option> options, bool showsTitle = true);
    std::vector<Option> choicesOf(std::string_view key) const;
    void addForms();
    void refresh();
    void recolour();

    Session& session_;
    QLabel* equation_;
    QLabel* explanation_;
    QWidget* orderRow_ = nullptr;
    QWidget* objectiveRow_ = nullptr;
    std::vector<Option> options_;
};

} // namespace odescope
