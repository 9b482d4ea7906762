#include "ui/controls/banner.h"

#include "ui/controls/style.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStyle>
#include <QToolButton>

namespace odescope {

Banner::Banner()
    : label_(plainLabel()), offer_(toolButton(tr("Accept the offer"))), discard_(toolButton(tr("Discard"))) {
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    offer_->setObjectName(QStringLiteral("primary"));
    QToolButton* const dismiss = toolButton(tr("Dismiss"), icon(QStringLiteral("close")));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(discard_, &QToolButton::clicked, this, [this] {
        hide();
        std::exchange(decline_, {})();
    });
    connect(offer_, &QToolButton::clicked, this, [this] {
        hide();
        std::exchange(accept_, {})();
    });
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 8, 4);
    layout->addWidget(label_, 1);
    layout->addWidget(offer_);
    layout->addWidget(discard_);
    layout->addWidget(dismiss);
    hide();
}

void Banner::say(const QString& message, const QString& offer, std::function<void()> accept,
                 std::function<void()> discard) {
    styleAs(QStringLiteral("banner"));
    label_->setText(message);
    offer_->setText(offer);
    offer_->setVisible(!offer.isEmpty());
    discard_->setVisible(!offer.isEmpty());
    accept_ = std::move(accept);
    decline_ = std::move(discard);
    setVisible(!message.isEmpty());
}

void Banner::note(const QString& message) {
    say(message);
    styleAs(QStringLiteral("note"));
}

void Banner::styleAs(const QString& name) {
    setObjectName(name);
    style()->unpolish(this);
    style()->polish(this);
}

QString Banner::message() const {
    return isHidden() ? QString() : label_->text();
}

} // namespace odescope
