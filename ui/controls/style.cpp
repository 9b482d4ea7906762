#include "ui/controls/style.h"

#include "core/config/limits.h"
#include "core/io/common/files.h"

#include <QApplication>
#include <QIconEngine>
#include <QLabel>
#include <QPainter>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolButton>

namespace odescope {
namespace {

QByteArray resource(const QString& name) {
    return QByteArray::fromStdString(readBytes(name.toStdString(), limits::jsonBytes));
}

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QByteArray svg, QPalette::ColorRole role) : svg_(std::move(svg)), role_(role) {}

    QIconEngine* clone() const override { return new TintedIcon(svg_, role_); }
    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour =
            QApplication::palette().color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, role_);
        if (mode == QIcon::Disabled && !svg_.contains("currentColor"))
            painter->setOpacity(0.3);
        QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        if (size.isEmpty())
            return {};
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    QByteArray svg_;
    QPalette::ColorRole role_;
};

} // namespace

void applyStyle(const Theme& theme) {
    const QColor faint = mixed(theme.paper(), theme.muted(), 0.45);
    QPalette palette(theme.paper(), theme.desk());
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink());
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::Base, theme.paper());
    palette.setColor(QPalette::PlaceholderText, theme.muted());
    palette.setColor(QPalette::Highlight, theme.accent());
    palette.setColor(QPalette::HighlightedText, theme.paper());
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStringLiteral("Fusion"));
    QApplication::setPalette(palette);

    QString sheet = QString::fromUtf8(resource(QStringLiteral(":/style.qss")));
    const std::initializer_list<std::pair<const char*, QColor>> colours{
        {"@paper", theme.paper()},
        {"@desk", theme.desk()},
        {"@ink", theme.ink()},
        {"@muted", theme.muted()},
        {"@rule", theme.rule()},
        {"@accent", theme.accent()},
        {"@faint", faint},
        {"@tint", mixed(theme.paper(), theme.accent(), 0.14)},
        {"@alarm", mixed(theme.paper(), theme.alert(), 0.14)}};
    for (const auto& [name, colour] : colours)
        sheet.replace(QLatin1String(name), colour.name());
    QApplication::setFont(theme.font());
    qApp->setStyleSheet(sheet + QStringLiteral("QWidget { font-size: %1px; }").arg(theme.font().pixelSize()));
}

QIcon icon(const QString& name, QPalette::ColorRole role) {
    return QIcon(new TintedIcon(resource(QStringLiteral(":/icons/%1.svg").arg(name)), role));
}

QIcon dotIcon(const QColor& colour) {
    const QString svg = QStringLiteral(R"(<svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="9" fill="%1"/></svg>)");
    return QIcon(new TintedIcon(svg.arg(colour.name()).toLatin1(), QPalette::WindowText));
}

QToolButton* toolButton(const QString& name, const QIcon& picture, const QString& tip) {
    auto* const button = new QToolButton;
    button->setText(QString(name).replace(u'&', QStringLiteral("&&")));
    button->setAccessibleName(name);
    button->setToolTip(tip.isEmpty() && !picture.isNull() ? name : tip);
    button->setIcon(picture);
    button->setIconSize({18, 18});
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QToolButton* toolButton(QAction* action, Qt::ToolButtonStyle style) {
    QToolButton* const button = toolButton(action->iconText());
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    return button;
}

QLabel* plainLabel(const QString& words, const QString& role) {
    auto* const label = new QLabel(words);
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(role);
    return label;
}

} // namespace odescope
