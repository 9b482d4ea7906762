#pragma once

#include "core/config/experiment.h"
#include "core/nn/net.h"

namespace odescope {

/// A net and its place in the flat parameter buffer.
struct Part {
    std::string_view name;
    Net net;
    int offset = 0;
    /// Whole sets of parameters that follow each other: the terms or segments of the field.
    int sets = 1;

    int size() const { return sets * net.parameterCount(); }
};

/// A tensor of the model file. Its `sets` runs of `size` values lie `stride` apart in the parameter buffer.
struct TensorSlot {
    std::string name;
    std::vector<std::int64_t> shape;
    int offset;
    int size;
    int sets;
    int stride;
};

/// The layout of parameters and state that follows from an experiment whose task and sizes are known.
struct Architecture {
    /// Throws InputError if the settings have no meaning or are past the limits.
    explicit Architecture(const Experiment& experiment);

    std::array<const Part*, 5> parts() const { return {&input, &start, &field, &depth, &output}; }
    std::vector<TensorSlot> tensors() const;

    Task task;
    ModelSettings settings;
    int stateSize = 0;
    /// What data control feeds the field: the input, or a density's one-hot class.
    int controlSize = 0;
    Part input;
    Part start;
    Part field;
    Part depth;
    Part output;
    int parameterCount = 0;
};

} // namespace odescope
