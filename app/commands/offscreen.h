#pragma once

#include <QApplication>

namespace odescope::commands {

/// QCustomPlot is a widget, so drawing needs an application even where there is no display.
class OffscreenApplication {
    std::array<std::string, 3> words_{"odescope", "-platform", "offscreen"};
    std::array<char*, 3> arguments_{words_[0].data(), words_[1].data(), words_[2].data()};
    int count_ = 3;
    QApplication application_{count_, arguments_.data()};
};

} // namespace odescope::commands
