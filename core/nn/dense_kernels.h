#pragma once

#include "core/simd/lanes.h"

#include <span>

/// The two matrix products of a dense layer on a tile, compiled for each SIMD target and chosen at run time.
/// The rows of their inputs and results lie `step` apart.
namespace odescope::kernels {

/// A matrix with strides, so that a layer's transpose needs no copy.
struct Matrix {
    const float* values;
    int rows;
    int columns;
    int rowStride;
    int columnStride;

    static Matrix rowMajor(const float* values, int rows, int columns) { return {values, rows, columns, columns, 1}; }
    Matrix transposed() const { return {values, columns, rows, columnStride, rowStride}; }
};

/// out = matrix · in + bias. A null `bias` is zero. `in` has a row for each column of the matrix, and `out` one for
/// each of its rows. They must not overlap.
void affine(const Matrix& matrix, const float* bias, const Lanes* in, Lanes* out, int step = 1);

/// The cotangent of a layer's result and the layer's input, from one evaluation.
struct OuterPair {
    const Lanes* left;
    const Lanes* right;
};

/// gradient[o][i] += Σ over pairs and lanes of left[o] · right[i]. Many pairs at once share the sum across lanes.
/// `gradient` is row-major, `rows` by `columns`, and there must be at least one pair.
void addOuterProducts(std::span<const OuterPair> pairs, int rows, int columns, float* gradient, int step = 1);

/// gradient[o] += Σ over pairs and lanes of left[o].
void addLaneSums(std::span<const OuterPair> pairs, int rows, float* gradient, int step = 1);

} // namespace odescope::kernels
