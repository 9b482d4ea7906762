#pragma once

#include "core/base/progress.h"
#include "core/model/dynamics.h"
#include "core/model/model.h"

namespace odescope {

/// Evaluates a model's right-hand side and readout at any states, without solving. It is not for images. All values are
/// in the model's units, and a grid of states has one in each row. One thread at a time may call it.
class FieldSampler {
public:
    /// The model must outlive the sampler. Later changes to its weights are not seen.
    explicit FieldSampler(const Model& model);
    FieldSampler(const FieldSampler&) = delete;
    FieldSampler& operator=(const FieldSampler&) = delete;

    const Architecture& architecture() const { return architecture_; }
    /// z′ at each state, in the shape of `states`. `controls` has what data control feeds the field: a row for each
    /// state, or one for all. Without data control it may be empty.
    Grid<float> slopes(const Grid<float>& states, double depth, const Grid<float>& controls);
    /// The readout h_y at each state, in `model.outputs` columns.
    Grid<float> readout(const Grid<float>& states);
    /// One row of `controls`, for a sample with this input; for a density, with this label.
    Grid<float> controlOf(std::span<const float> input, int label) const;

    /// Evaluations throw Cancelled when it says so.
    Progress progress;

private:
    Architecture architecture_;
    std::vector<float> working_;
    NetScratch scratch_;
    Binding binding_;
    Dynamics dynamics_;
};

} // namespace odescope
