#pragma once

#include "core/io/common/files.h"
#include "ui/figures/stage.h"
#include "ui/figures/view_options.h"

#include <QRect>

namespace odescope {

enum class Motion { Depth, Training, Turn };

/// All that decides an exported figure or animation.
struct ExportJob {
    Stage stage;
    Arrangement views;
    QSize size{800, 600};
    double dpi = 96;
    bool captions = true;

    Motion motion = Motion::Depth;
    double seconds = 4;
    /// For an animation over training: the history of each subject.
    std::vector<History> histories;

    static constexpr int framesPerSecond = 25;
    int frames() const { return std::max(2, static_cast<int>(seconds * framesPerSecond)); }
    /// The job as a still, at a fraction of its animation.
    ExportJob at(double progress) const;
    /// The views in reading order, and where each goes on the page.
    std::vector<ViewOptions> flatViews() const;
    std::vector<QRect> places() const;
    /// JSON with what made the file, safe to put inside XML.
    QString settings() const;
};

bool isAnimation(std::string_view extension);

} // namespace odescope
