#pragma once

#include "core/nn/pixel_layout.h"
#include "core/tasks/task.h"

#include <memory>

namespace odescope {

/// A net and its place in the flat parameter buffer.
struct Part {
    std::string_view name;          ///< the start of its tensors' names
    std::shared_ptr<const Net> net; ///< null if the model has no such part
    int offset = 0;                 ///< of its first value in Model::weights
    int workingOffset = 0;          ///< the same among the working weights
    /// Whole sets of parameters that follow each other: the terms or segments of the field.
    int sets = 1;

    bool exists() const { return net != nullptr; }
    int size() const { return net ? sets * net->parameterCount() : 0; }
};

/// A tensor of the model file. Its `sets` runs of `size` values lie `stride` apart in the parameter buffer. The first
/// starts at `offset`. Names are such as `field.0.weight` and `field.0.bias`. Shapes are PyTorch's; in a Galerkin or
/// stacked field, a first axis counts the sets.
struct TensorSlot {
    std::string name;
    std::vector<std::int64_t> shape;
    int offset;
    int size;
    int sets;
    int stride;
};

/// The layout of parameters and state that follows from an experiment whose task and sizes are known. It holds no
/// weights, and does not refer to the experiment. Threads may share one.
///
/// Model::weights has `parameterCount` values: the parts in the order of parts(), within a part set after set, and
/// within a set layer after layer. A layer has its weights, row-major as in PyTorch, and then its bias if it has one.
struct Architecture {
    /// Throws InputError if the task or the sizes are not set (see fittedTo()), or if the settings have no meaning or
    /// are past the limits.
    /// With `statesOnly` it leaves out the task's running term, and any tangents for it. The parameters are the same.
    explicit Architecture(const Experiment& experiment, bool statesOnly = false);

    /// Pointers to the members, also to those that the model lacks; see Part::exists().
    std::array<const Part*, 5> parts() const { return {&input, &start, &field, &depth, &output}; }
    std::vector<TensorSlot> tensors() const;
    /// Writes the `workingCount` working weights, the form of the parameters that the nets compute with; see Net. The
    /// caller allocates all buffers, here and in contract().
    void expand(std::span<const float> parameters, std::span<float> working) const;
    /// Turns a gradient of the working weights into that of the parameters, and overwrites `gradient` with it.
    void contract(std::span<const float> parameters, std::span<const float> workingGradient,
                  std::span<float> gradient) const;

    /// A table's rows lie one in each lane. An image has a tile to itself, and its pixels lie across the lanes.
    int samplesPerTile() const { return layout ? 1 : laneCount; }
    /// The rows of a tile that one input, or one entry of the state, takes.
    int entryRows() const { return layout ? layout->rows() : 1; }
    /// The numbers that a solve gives for each sample.
    int reportedValues() const { return task.reportedValues(settings); }
    /// The numbers in one sample's state, counting every pixel.
    int stateValues() const { return stateSize * settings.pixels(); }
    /// These copy one sample's leading values out of a run of rows, and into it: as many as the span holds. `sample` is
    /// the lane, for a table. An image's values are [channel][y][x], and must be whole channels.
    void read(const Lanes* rows, int sample, std::span<float> out) const;
    void write(Lanes* rows, int sample, std::span<const float> values) const;

    const TaskLogic& task;
    const RunningTerm* term; ///< null if there is none, or it is left out
    ModelSettings settings;
    int stateSize = 0; ///< the entries of z; for images, its channels
    /// The entries that data control feeds the field: the input, or a density's one-hot class. It is 0 without.
    int controlSize = 0;
    Part input;  ///< lifts the input to the position
    Part start;  ///< gives the first velocities
    Part field;  ///< f; the only part that every model has
    Part depth;  ///< gives the stopping depth
    Part output; ///< the readout
    int parameterCount = 0;
    int workingCount = 0;
    std::shared_ptr<const PixelLayout> layout; ///< null for tables

private:
    /// Calls `visit(index, place)` for each of a sample's first `size` values, with its place in a run of rows.
    template <class Visit>
    void forEachPlace(int sample, int size, const Visit& visit) const;
};

} // namespace odescope
