#pragma once

#include "core/base/progress.h"
#include "core/model/dynamics.h"
#include "core/model/model.h"

namespace odescope {

/// Evaluates a model's right-hand side and readout at any states, without solving. It is not for images.
class FieldSampler {
public:
    /// The model must outlive the sampler.
    explicit FieldSampler(const Model& model);
    FieldSampler(const FieldSampler&) = delete;
    FieldSampler& operator=(const FieldSampler&) = delete;

    const Architecture& architecture() const { return architecture_; }
    /// z′ at each state. `controls` has what data control feeds the field: a row for each state, or one for all.
    Grid<float> slopes(const Grid<float>& states, double depth, const Grid<float>& controls);
    /// h_y at each state.
    Grid<float> readout(const Grid<float>& states);
    /// The control of one sample, as a row.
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
