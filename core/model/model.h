#pragma once

#include "core/data/encoding.h"

namespace odescope {

/// All that a model file holds, as a plain value. It has no hidden state: solving it changes nothing, so threads may
/// share one. Get one from createModel() or readModel(), and evaluate it with a BatchSolver.
struct Model {
    Experiment experiment; ///< with its task and sizes known
    Encoding encoding;
    std::vector<float> weights; ///< all parameters, laid out by Architecture
    bool operator==(const Model&) const = default;
};

/// The experiment with its task and sizes taken from the data. Throws InputError where the two disagree. It fills in
/// `task`, `model.inputs`, `model.outputs` and `model.image_size`, and turns standardizing off for tracking.
Experiment fittedTo(const Dataset& dataset, Experiment experiment);

/// An untrained model for the data: seeded weights, a split, and scaling fitted on the training rows only. It keeps the
/// data's names, but no rows. Throws InputError if the settings do not fit the data, have no meaning or are past the
/// limits.
Model createModel(const Experiment& experiment, const Dataset& dataset);

/// A dataset without rows that has the model's columns, classes and image size.
Dataset emptyDataFor(const Model& model);

/// Weights drawn from the experiment's seed, by PyTorch's uniform rule. Galerkin weights start out constant in depth,
/// adaptive depths near the span, and a convolutional field and the linear readout of a one-entry state at zero. Throws
/// InputError as the constructor of Architecture does.
std::vector<float> initialWeights(const Experiment& experiment);

} // namespace odescope
