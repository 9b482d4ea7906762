#pragma once

#include <utility>

namespace odescope {

struct ImageShape {
    int height = 0;
    int width = 0;

    int pixels() const { return height * width; }
    bool operator==(const ImageShape&) const = default;
};

/// A readout averages each channel over this many cells down and across.
inline constexpr int poolSide = 4;
inline constexpr int poolCells = poolSide * poolSide;

/// The first pixel and the end of a cell along one side. As in PyTorch's adaptive pooling, cells may overlap.
inline std::pair<int, int> poolRange(int cell, int side) {
    return {cell * side / poolSide, ((cell + 1) * side + poolSide - 1) / poolSide};
}

/// Calls `visit(cell, pixel, share)` for each pixel of each cell; pixels are counted row by row.
template <class Visit>
void forEachPooled(ImageShape shape, const Visit& visit) {
    for (int cell = 0; cell < poolCells; ++cell) {
        const auto [top, bottom] = poolRange(cell / poolSide, shape.height);
        const auto [left, right] = poolRange(cell % poolSide, shape.width);
        const float share = 1.0F / static_cast<float>((bottom - top) * (right - left));
        for (int y = top; y < bottom; ++y)
            for (int x = left; x < right; ++x)
                visit(cell, y * shape.width + x, share);
    }
}

} // namespace odescope
