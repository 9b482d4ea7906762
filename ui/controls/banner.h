#pragma once

#include <QFrame>

class QLabel;
class QToolButton;

namespace odescope {

/// A message across the window. Unlike a dialog, it stops neither the lecture nor the training.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    /// With an `offer`, there are buttons to take it and to discard it.
    void say(const QString& message, const QString& offer = {}, std::function<void()> accept = {},
             std::function<void()> discard = {});
    /// For what is worth knowing, but is no fault.
    void note(const QString& message);
    QString message() const;
    bool offers() const { return isVisible() && accept_; }

private:
    void styleAs(const QString& name);

    QLabel* label_;
    QToolButton* offer_;
    QToolButton* discard_;
    std::function<void()> accept_;
    std::function<void()> decline_;
};

} // namespace odescope
