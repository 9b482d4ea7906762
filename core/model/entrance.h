#pragma once

#include "core/model/binding.h"

namespace odescope {

/// All that a tile's inputs decide before the flow: the first state h_x(x) and the stopping depth S(x).
class Entrance {
public:
    void forward(const Binding& binding, const Lanes* inputs, Lanes* state, Depths& ends);
    /// Adds to the gradient, and to `inputBar`.
    void reverse(const Binding& binding, const Lanes* stateBar, const Lanes& endBar, Lanes* inputBar);

private:
    Rows inputFrame_;
    Rows startFrame_;
    Rows depthFrame_;
    Rows deltas_;
};

} // namespace odescope
