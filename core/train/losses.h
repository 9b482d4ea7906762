#pragma once

#include "core/data/encoding.h"

namespace odescope {

/// One sample's entries in a run of rows.
struct Lane {
    Lanes* rows;
    int lane;
    float& operator[](int row) const { return rows[row][lane]; }
};

// Each of these returns one sample's loss, and writes `weight` times its gradient to `bar`.

double crossEntropy(Lane logits, int classes, int label, double weight, Lane bar);

/// The loss is in the user's units. The gradient is that of the same loss, or with `scaled` of the loss in the
/// model's units.
double squaredError(Lane outputs, std::span<const float> targets, const Scaling& scaling, bool scaled, double weight,
                    Lane bar);

/// −log N(z; mean of the class, deviation² · I)
double gaussianSurprise(Lane state, int size, const ModelSettings::Base& base, int label, double weight, Lane bar);

/// The softmax of `logits` at `index`.
double probabilityOf(std::span<const float> logits, int index);

int mostLikely(std::span<const float> logits);

} // namespace odescope
