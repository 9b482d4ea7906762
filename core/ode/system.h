#pragma once

#include "core/simd/pass.h"

#include <optional>
#include <span>

namespace odescope {

/// The most that addGradient() is given at once.
inline constexpr size_t mostPasses = 16;

/// Where a right-hand side is evaluated. It may jump between segments, so depth alone does not say on which side.
struct Place {
    int segment = 0;
    Lanes depth{};
};

/// z′ = F(s, z) on a tile, with no coupling between samples. Implement it to solve another equation with a TileSolver.
class System {
public:
    virtual ~System() = default;
    virtual int stateRows() const = 0;
    /// If one sample is spread over all lanes, how many numbers of the state it uses; the others stay zero.
    /// The lanes then share their steps and their fate.
    virtual std::optional<int> spreadValues() const { return std::nullopt; }
    /// The rows of working memory that one evaluation needs.
    virtual int frameRows() const = 0;
    /// Writes F to `slope`. That and `state` have stateRows() rows, and `frame` has frameRows(). The caller owns all
    /// three, and the frame may hold old values. All lanes are evaluated, also those that rest or have failed.
    virtual void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) = 0;
};

/// A system whose evaluations can be run in reverse from their frames. "Bar" marks a cotangent.
class DifferentiableSystem : public System {
public:
    /// The rows of cotangents that one reverse() needs.
    virtual int deltaRows() const = 0;
    /// Overwrites `stateBar` with (∂F/∂z)ᵀ · slopeBar. `frame` is as slope() left it, in the same segment. It also
    /// fills `deltas`, which with the frame make the Pass for the two functions below.
    virtual void reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) = 0;
    /// depthBar += (∂F/∂s)ᵀ · slopeBar
    virtual void addDepthCotangent(int segment, Pass pass, Lanes& depthBar) = 0;
    /// Adds (∂F/∂θ)ᵀ · slopeBar to the system's gradient. Several passes at once are faster. There are at most
    /// `mostPasses`, all of this segment.
    virtual void addGradient(int segment, std::span<const Pass> passes) = 0;
};

} // namespace odescope
