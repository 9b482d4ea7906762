#pragma once

#include "ui/figures/theme.h"

#include <QIcon>
#include <QPalette>

class QAction;
class QLabel;
class QToolButton;
class QWidget;

namespace odescope {

/// Gives all widgets the theme's colours and type.
void applyStyle(const Theme& theme);

/// One of resources/icons. It takes its colour from the palette when drawn, so it follows the theme.
QIcon icon(const QString& name, QPalette::ColorRole role = QPalette::WindowText);
QIcon dotIcon(const QColor& colour);

/// A flat button. It takes focus only from the keyboard, so that Space goes on meaning Play.
QToolButton* toolButton(const QString& name, const QIcon& picture = {}, const QString& tip = {});
QToolButton* toolButton(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly);
/// `role` is a name that the style sheet knows. The label never reads its text as markup.
QLabel* plainLabel(const QString& words = {}, const QString& role = {});

} // namespace odescope
