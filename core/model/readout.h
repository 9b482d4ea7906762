#pragma once

#include "core/model/binding.h"

namespace odescope {

/// h_y on a tile: a net on the whole state, or the state's first entries.
class Readout {
public:
    explicit Readout(const Binding& binding)
        : binding_(binding), part_(binding.architecture->output), outputs_(binding.settings().outputs) {}

    int frameRows() const { return part_.exists() ? part_.net->frameRows() : outputs_; }
    int deltaRows() const { return part_.exists() ? part_.net->deltaRows() : outputs_; }
    int outputOffset() const { return part_.exists() ? part_.net->outputOffset() : 0; }
    int outputDeltaOffset() const { return part_.exists() ? part_.net->outputDeltaOffset() : 0; }

    /// Returns the outputs, which lie in the frame.
    Lanes* forward(const Lanes* state, Lanes* frame) const;
    /// Adds to `stateBar` what follows from the outputs' cotangent, which the caller has put in `deltas`.
    void reverse(const Lanes* frame, Lanes* deltas, Lanes* stateBar) const;
    void addGradient(std::span<const Pass> passes) const;

private:
    int inputs() const { return part_.exists() ? part_.net->inputRows() : outputs_; }

    const Binding& binding_;
    const Part& part_;
    int outputs_;
};

} // namespace odescope
