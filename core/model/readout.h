#pragma once

#include "core/model/binding.h"

namespace odescope {

/// The readout h_y on a tile: a net on the whole state, or the state's first entries. The binding must outlive it.
class Readout final : public OutputMap {
public:
    explicit Readout(const Binding& binding)
        : binding_(binding), part_(binding.architecture->output), outputs_(binding.settings().outputs) {}

    int frameRows() const override { return part_.exists() ? part_.net->frameRows() : outputs_; }
    int deltaRows() const override { return part_.exists() ? part_.net->deltaRows() : outputs_; }
    int outputOffset() const override { return part_.exists() ? part_.net->outputOffset() : 0; }
    int outputDeltaOffset() const override { return part_.exists() ? part_.net->outputDeltaOffset() : 0; }

    Lanes* forward(const Lanes* state, Lanes* frame) const override;
    void reverse(const Lanes* frame, Lanes* deltas, Lanes* stateBar) const override;
    void addGradient(std::span<const Pass> passes) const override;

private:
    int inputs() const { return part_.exists() ? part_.net->inputRows() : outputs_; }

    const Binding& binding_;
    const Part& part_;
    int outputs_;
};

} // namespace odescope
