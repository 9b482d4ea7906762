#pragma once

#include "core/data/encoding.h"

namespace odescope {

/// All that a model file holds. It has no hidden state: solving it changes nothing.
struct Model {
    Experiment experiment; ///< with its task and sizes known
    Encoding encoding;
    std::vector<float> weights;
    bool operator==(const Model&) const = default;
};

/// The experiment with its task and sizes taken from the data. Throws InputError where the two disagree.
Experiment fittedTo(const Dataset& dataset, Experiment experiment);

/// An untrained model for the data: seeded weights, and scaling fitted on the training rows only.
Model createModel(const Experiment& experiment, const Dataset& dataset);

/// No rows, under the model's columns or image size.
Dataset emptyDataFor(const Model& model);

/// PyTorch's uniform start. Galerkin weights start out constant in depth, adaptive depths near the span, and a
/// convolutional field at zero.
std::vector<float> initialWeights(const Experiment& experiment);

} // namespace odescope
