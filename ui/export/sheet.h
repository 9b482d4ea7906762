#pragma once

#include "ui/figures/canvas.h"

namespace odescope {

/// Figures on a page, outside any window, and the files that can be made of them.
class Sheet {
public:
    /// Sizes are in pixels of a 96th of an inch.
    static constexpr double pixelsPerInch = 96;
    static constexpr int smallestSide = 120;
    static constexpr int largestSide = 16'000;
    static constexpr double mostPixels = 1e8;

    /// One figure for each of `places`.
    Sheet(QSize size, std::vector<QRect> places);
    /// Throws InputError if the size is past the limits at this resolution.
    static void requireSize(QSize size, double dpi);

    int size() const { return count(canvases_); }
    Canvas& canvas(int index) const { return *canvases_[index]; }
    void setFigure(int index, Figure figure);

    QImage image(double dpi) const;
    /// A whole .png, .svg, .pdf or .csv file. Pictures record `settings`, which must hold none of <, > and &.
    std::string file(std::string_view extension, double dpi, const QString& settings) const;

private:
    std::string numbers() const;

    QSize size_;
    std::vector<QRect> places_;
    std::vector<std::unique_ptr<Canvas>> canvases_;
};

} // namespace odescope
