#include "core/nn/pixel_layout.h"

#include <bit>

namespace odescope {

PixelLayout::PixelLayout(ImageShape shape) : shape_(shape) {
    const int across = (shape.width + blockSide - 1) / blockSide;
    const int blocks = across * ((shape.height + blockSide - 1) / blockSide);
    strips_ = (blocks + laneCount - 1) / laneCount;
    // From the first pixel of the first block, for coordinates from −1 on.
    const auto placeOf = [&](int y, int x) {
        const int phase = (y + blockSide) % blockSide * blockSide + (x + blockSide) % blockSide;
        const int block = ((y + blockSide) / blockSide - 1) * across + (x + blockSide) / blockSide - 1;
        return phase * strips_ * laneCount + block;
    };
    const auto allBits = std::bit_cast<float>(~0U);

    inside_.resize(rows());
    for (int y = 0; y < shape.height; ++y)
        for (int x = 0; x < shape.width; ++x)
            numberAt(inside_.data(), places_.emplace_back(placeOf(y, x))) = allBits;

    insidePatches_.resize(patchSize * strips_);
    for (int entry = 0; entry < patchSize; ++entry) {
        const int down = entry / patchSide - 1;
        const int right = entry % patchSide - 1;
        offsets_[entry] = placeOf(down, right);
        for (int block = 0; block < blocks; ++block) {
            const int y = block / across * blockSide + down;
            const int x = block % across * blockSide + right;
            if (y >= 0 && y < shape.height && x >= 0 && x < shape.width)
                numberAt(insidePatches_.data() + entry * strips_, block) = allBits;
        }
    }
}

} // namespace odescope
