#pragma once

#include "core/analysis/field_sampler.h"

#include <complex>

/// What the Jacobian of a dense field tells. All values are in the model's units.
namespace odescope {

/// The field where all that it depends on beside the state is held still. Forcings are at their mean.
struct FieldSlice {
    double depth = 0;
    Grid<float> control; ///< one row; see FieldSampler::controlOf()
};

/// Larger states are not analysed, since each entry costs two evaluations.
inline constexpr int mostAnalysedEntries = 64;

enum class PointKind { StableNode, StableSpiral, Saddle, Centre, UnstableSpiral, UnstableNode, Degenerate };

struct FixedPoint {
    std::vector<float> state;
    std::vector<std::complex<double>> eigenvalues; ///< the largest real part first
    PointKind kind = PointKind::Degenerate;
    /// Whether some visited state lies close to it. Elsewhere the field is a guess, and so is the point.
    bool visited = false;
};

/// Its id is the English name, as `inspect` prints it.
Message nameOf(PointKind kind);

/// The states at which the field is zero, in the box around the `visited` ones and a little beyond. Newton's method
/// looks for them from `seeds` places. They are sorted by their entries. Throws InputError if the state is too large.
std::vector<FixedPoint> fixedPoints(FieldSampler& field, const FieldSlice& slice, const Grid<float>& visited,
                                    int seeds = 256);

/// How the field changes volumes and lengths at a state.
struct Deformation {
    double divergence;
    double stretch; ///< the fastest rate at which two neighbours move apart
};

std::vector<Deformation> deformations(FieldSampler& field, const FieldSlice& slice, const Grid<float>& states);

} // namespace odescope
