#pragma once

#include "core/ode/system.h"

namespace odescope {

/// A stretch of depth without jumps, forwards or backwards. A lane with `from` equal to `to` rests.
struct Piece {
    int segment = 0;
    Depths from{};
    Depths to{};
    /// Fixed methods take this many equal steps. Adaptive ones start with such a step, or choose one if it is 0.
    int steps = 0;
};

/// One attempt at a step, for each lane.
struct Step {
    int segment = 0;
    Depths start{};
    Depths end{};
    Lanes length{};    ///< signed, and zero in lanes that rest
    LaneMask moving;   ///< the lanes whose `end` differs from their `start`
    LaneMask accepted; ///< those of them that keep the step; known once it is judged
    /// Some lane moved on along its course; see StepControl. Under batch control all tiles agree on this, also those
    /// whose lanes all rest.
    bool advanced = false;
    bool rejectedNotFinite = false; ///< some rejected lane left non-finite values in the frames

    /// The point at `fraction` of the step; never outside it.
    Place place(double fraction) const {
        Lanes depth;
        for (int l = 0; l < laneCount; ++l)
            depth[l] = static_cast<float>(fraction == 1 ? end[l] : start[l] + fraction * (end[l] - start[l]));
        return {segment, depth};
    }

    /// The same step with the rejected lanes at rest.
    Step acceptedPart() const {
        Step part = *this;
        if (accepted != moving)
            for (int l = 0; l < laneCount; ++l)
                if (!accepted[l]) {
                    part.end[l] = start[l];
                    part.length[l] = 0;
                }
        part.moving = accepted;
        return part;
    }
};

} // namespace odescope
