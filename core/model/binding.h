#pragma once

#include "core/model/architecture.h"

namespace odescope {

/// What the parts of a model need to work on a tile. All of it is borrowed.
struct Binding {
    const Experiment* experiment = nullptr;
    const Architecture* architecture = nullptr;
    const float* weights = nullptr; ///< the working weights
    float* gradient = nullptr;      ///< of the working weights, and is added to; null when nothing is differentiated
    NetScratch* scratch = nullptr;

    const ModelSettings& settings() const { return architecture->settings; }
    NetWeights weightsOf(const Part& part) const { return {weights + part.workingOffset}; }
    float* gradientOf(const Part& part) const { return gradient + part.workingOffset; }
};

} // namespace odescope
