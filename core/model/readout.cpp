#include "core/model/readout.h"

#include "core/simd/row_kernels.h"

namespace odescope {

Lanes* Readout::forward(const Lanes* state, Lanes* frame) const {
    copyRows(frame, state, inputs());
    if (part_.exists())
        part_.net->forward(binding_.weightsOf(part_), frame, *binding_.scratch);
    return frame + outputOffset();
}

void Readout::reverse(const Lanes* frame, Lanes* deltas, Lanes* stateBar) const {
    if (part_.exists())
        part_.net->reverse(binding_.weightsOf(part_), frame, deltas, *binding_.scratch);
    kernels::addRows(stateBar, deltas, inputs());
}

void Readout::addGradient(std::span<const Pass> passes) const {
    if (part_.exists())
        part_.net->addGradient(passes, binding_.gradientOf(part_), *binding_.scratch);
}

} // namespace odescope
