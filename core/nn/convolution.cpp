#include "core/nn/convolution.h"

#include "core/nn/winograd.h"

namespace odescope {
namespace {

using kernels::Spectrum;

struct Spectra {
    Spectrum in;
    Spectrum out;
    Lanes* borders;
};

Spectra spectraFor(const Convolution& convolution) {
    // It belongs to the thread, so that it stays in cache while the thread goes from image to image.
    thread_local Rows memory;
    const int strips = convolution.layout.strips();
    Spectra spectra{{nullptr, convolution.inputs, strips}, {nullptr, convolution.outputs, strips}, nullptr};
    spectra.in.rows = atLeast(memory, spectra.in.size() + spectra.out.size() + PixelLayout::patchSize * strips);
    spectra.out.rows = spectra.in.rows + spectra.in.size();
    spectra.borders = spectra.out.rows + spectra.out.size();
    return spectra;
}

/// `matrix` is that of the first entry; the others follow it.
void multiply(kernels::Matrix matrix, const Spectrum& from, const Spectrum& to) {
    for (int entry = 0; entry < PixelLayout::patchSize; ++entry, matrix.values += matrix.rows * matrix.columns)
        for (int strip = 0; strip < from.strips; ++strip)
            kernels::affine(matrix, nullptr, from.at(entry, strip), to.at(entry, strip), from.channelRows());
}

} // namespace

void Convolution::forward(const float* filters, const Lanes* in, Lanes* out) const {
    const Spectra spectra = spectraFor(*this);
    kernels::transformPatches(layout, in, spectra.in);
    multiply(kernels::Matrix::rowMajor(filters, outputs, inputs), spectra.in, spectra.out);
    kernels::formBlocks(layout, spectra.out, out);
}

void Convolution::reverse(const float* filters, const Lanes* outBar, Lanes* inBar) const {
    const Spectra spectra = spectraFor(*this);
    kernels::formBlocksBack(layout, outBar, spectra.out);
    multiply(kernels::Matrix::rowMajor(filters, outputs, inputs).transposed(), spectra.out, spectra.in);
    kernels::transformPatchesBack(layout, spectra.in, inBar, spectra.borders);
}

void Convolution::addGradient(const Lanes* in, const Lanes* outBar, float* gradient,
                              std::vector<kernels::OuterPair>& pairs) const {
    const Spectra spectra = spectraFor(*this);
    kernels::transformPatches(layout, in, spectra.in);
    kernels::formBlocksBack(layout, outBar, spectra.out);
    for (int entry = 0; entry < PixelLayout::patchSize; ++entry) {
        pairs.clear();
        for (int strip = 0; strip < layout.strips(); ++strip)
            pairs.push_back({spectra.out.at(entry, strip), spectra.in.at(entry, strip)});
        kernels::addOuterProducts(pairs, outputs, inputs, gradient + entry * outputs * inputs,
                                  spectra.in.channelRows());
    }
}

} // namespace odescope
