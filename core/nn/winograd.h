#pragma once

#include "core/nn/pixel_layout.h"

/// Winograd's F(4×4, 3×3): the transforms that turn a 3×3 convolution into 36 small matrix products, with a quarter of
/// the multiplications. After Lavin and Gray, 2016.
namespace odescope::kernels {

/// Transformed patches or blocks of several channels, as rows [channel][strip][entry].
struct Spectrum {
    Lanes* rows;
    int channels;
    int strips;

    /// With a spare row, so that the channels of one entry fall into different cache sets.
    int channelRows() const { return strips * PixelLayout::patchSize + 1; }
    int size() const { return channels * channelRows(); }
    /// In the first channel.
    Lanes* at(int entry, int strip) const { return rows + strip * PixelLayout::patchSize + entry; }
};

/// From [filters][3][3] to [36][filters], and its transpose.
void transformFilters(const float* filters, int count, float* transformed);
void transformFiltersBack(const float* transformed, int count, float* filters);

/// A convolution is transformPatches(), a product for each entry, then formBlocks().
void transformPatches(const PixelLayout& layout, const Lanes* planes, const Spectrum& out);
void formBlocks(const PixelLayout& layout, const Spectrum& in, Lanes* planes);

/// The transposes of those two. `borders` is scratch for 36 · strips rows.
void transformPatchesBack(const PixelLayout& layout, const Spectrum& in, Lanes* planes, Lanes* borders);
void formBlocksBack(const PixelLayout& layout, const Lanes* planes, const Spectrum& out);

} // namespace odescope::kernels
