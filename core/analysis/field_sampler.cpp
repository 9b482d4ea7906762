#include "core/analysis/field_sampler.h"

#include "core/model/basis.h"
#include "core/model/readout.h"

namespace odescope {
namespace {

/// Spare lanes repeat the last row.
void loadTile(const Grid<float>& values, int first, Lanes* rows) {
    for (int c = 0; c < values.columns(); ++c)
        for (int l = 0; l < laneCount; ++l)
            rows[c][l] = values(std::min(first + l, values.rows() - 1), c);
}

void storeTile(const Lanes* rows, int first, Grid<float>& values) {
    for (int row = first; row < std::min(first + laneCount, values.rows()); ++row)
        for (int c = 0; c < values.columns(); ++c)
            values(row, c) = rows[c][row - first];
}

} // namespace

FieldSampler::FieldSampler(const Model& model)
    : architecture_(model.experiment),
      working_(architecture_.workingCount), binding_{&model.experiment, &architecture_, working_.data(), nullptr,
                                                     &scratch_} {
    architecture_.expand(model.weights, working_);
    dynamics_.bind(binding_, true);
}

Grid<float> FieldSampler::controlOf(std::span<const float> input, int label) const {
    Grid<float> control(1, architecture_.controlSize);
    if (!architecture_.task.hasBase)
        std::copy_n(input.begin(), control.columns(), control.values().begin());
    else if (label < control.columns())
        control(0, label) = 1;
    return control;
}

Grid<float> FieldSampler::slopes(const Grid<float>& states, double depth, const Grid<float>& controls) {
    Rows state(dynamics_.stateRows());
    Rows slope(dynamics_.stateRows());
    Rows frame(dynamics_.frameRows());
    Rows control(controls.columns());
    dynamics_.setControl(control.data(), nullptr);
    const Place place{segmentAt(architecture_.settings, depth), allLanes(static_cast<float>(depth))};
    Grid<float> result(states.rows(), states.columns());
    for (int first = 0; first < states.rows(); first += laneCount) {
        progress.check();
        loadTile(states, first, state.data());
        loadTile(controls, first, control.data());
        dynamics_.slope(place, state.data(), slope.data(), frame.data());
        storeTile(slope.data(), first, result);
    }
    return result;
}

Grid<float> FieldSampler::readout(const Grid<float>& states) {
    const Readout readout(binding_);
    Rows state(states.columns());
    Rows frame(readout.frameRows());
    Grid<float> result(states.rows(), architecture_.settings.outputs);
    for (int first = 0; first < states.rows(); first += laneCount) {
        progress.check();
        loadTile(states, first, state.data());
        storeTile(readout.forward(state.data(), frame.data()), first, result);
    }
    return result;
}

} // namespace odescope
