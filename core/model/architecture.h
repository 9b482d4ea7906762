#pragma once

#include "core/nn/pixel_layout.h"
#include "core/tasks/task.h"

#include <memory>

namespace odescope {

/// A net and its place in the flat parameter buffer.
struct Part {
    std::string_view name;
    std::shared_ptr<const Net> net; ///< null if the model has no such part
    int offset = 0;
    int workingOffset = 0;
    /// Whole sets of parameters that follow each other: the terms or segments of the field.
    int sets = 1;

    bool exists() const { return net != nullptr; }
    int size() const { return net ? sets * net->parameterCount() : 0; }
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
    /// See Net::expand() and Net::contract().
    void expand(std::span<const float> parameters, std::span<float> working) const;
    void contract(std::span<const float> parameters, std::span<const float> workingGradient,
                  std::span<float> gradient) const;

    /// A table's rows lie one in each lane. An image has a tile to itself, and its pixels lie across the lanes.
    int samplesPerTile() const { return layout ? 1 : laneCount; }
    /// The rows of a tile that one input, or one entry of the state, takes.
    int entryRows() const { return layout ? layout->rows() : 1; }
    /// The numbers that a solve gives for each sample.
    int reportedValues() const { return task.reportedValues(settings); }
    int stateValues() const { return stateSize * settings.pixels(); }
    /// Between a run of rows and one sample's leading entries; for an image they are [channel][y][x].
    void read(const Lanes* rows, int sample, std::span<float> out) const;
    void write(Lanes* rows, int sample, std::span<const float> values) const;

    const TaskLogic& task;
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
    int workingCount = 0;
    std::shared_ptr<const PixelLayout> layout; ///< null for tables

private:
    /// Calls `visit(index, place)` for each of a sample's first `size` values, with its place in a run of rows.
    template <class Visit>
    void forEachPlace(int sample, int size, const Visit& visit) const;
};

} // namespace odescope
