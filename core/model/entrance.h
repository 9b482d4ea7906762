#pragma once

#include "core/model/binding.h"

namespace odescope {

/// All that a tile's inputs decide before the flow: the first state h_x(x) and the stopping depth S(x).
class Entrance {
public:
    /// `inputs` are the rows of `model.inputs` entries, in the model's units. It overwrites the rows of z in `state`,
    /// and all of `ends`. It keeps its nets' frames for reverse().
    void forward(const Binding& binding, const Lanes* inputs, Lanes* state, Depths& ends);
    /// Goes back through the last forward(), from the cotangents of the first state and of the stopping depths. It adds
    /// to the binding's gradient, and to `inputBar`, which has the rows of the inputs and must not be null.
    void reverse(const Binding& binding, const Lanes* stateBar, const Lanes& endBar, Lanes* inputBar);

private:
    Rows inputFrame_;
    Rows startFrame_;
    Rows depthFrame_;
    Rows deltas_;
};

} // namespace odescope
