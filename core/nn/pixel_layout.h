#pragma once

#include "core/base/image_shape.h"
#include "core/simd/lanes.h"

namespace odescope {

/// How one channel of one image lies in rows of lanes.
///
/// The image is cut into blocks of 4×4 pixels, and blocks lie across the lanes: the *plane* holds the first pixel of
/// all blocks, then the second, and so on. A block's neighbours are then a shifted load away, and a convolution needs
/// no shuffles. Places without a pixel hold zero in states and cotangents.
class PixelLayout {
public:
    static constexpr int blockSide = 4;
    /// A block with the border that a 3×3 filter reads.
    static constexpr int patchSide = blockSide + 2;
    static constexpr int patchSize = patchSide * patchSide;

    explicit PixelLayout(ImageShape shape);

    ImageShape shape() const { return shape_; }
    /// The rows that hold one pixel of every block.
    int strips() const { return strips_; }
    /// The rows of a plane. A spare one keeps the planes of a net from falling into the same cache sets.
    int rows() const { return blockSide * blockSide * strips_ + 1; }
    /// The number in a plane at which each pixel lies, row by row of the image.
    const std::vector<int>& places() const { return places_; }
    /// How far a patch's entry lies from the first pixel of its block.
    int offsetOf(int entry) const { return offsets_[entry]; }

    /// A plane with all bits set where a pixel lies.
    const Lanes* inside() const { return inside_.data(); }
    /// The same for the patches: strips() rows for each entry.
    const Lanes* insidePatches() const { return insidePatches_.data(); }

private:
    ImageShape shape_;
    int strips_;
    std::vector<int> places_;
    std::array<int, patchSize> offsets_{};
    Rows inside_;
    Rows insidePatches_;
};

} // namespace odescope
