#pragma once

#include "core/base/thread_pool.h"
#include "ui/document/document.h"
#include "ui/jobs/figure_queue.h"
#include "ui/tools/drawing.h"

namespace odescope {

/// What all parts of one window share.
class Session : public QObject {
    Q_OBJECT

public:
    Document document;
    FigureQueue figures{std::clamp(availableCores() / 2, 1, 4)};
    Tool tool;

    const Theme& theme() const { return theme_; }
    bool presenting() const { return theme_.scale > 1; }
    void setTheme(const Theme& theme) {
        theme_ = theme;
        emit themeChanged();
    }

signals:
    void themeChanged();
    /// The user wants series to learn a dynamics from.
    void dynamicsWanted();

private:
    Theme theme_;
};

} // namespace odescope
