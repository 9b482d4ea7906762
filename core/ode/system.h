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

/// z′ = F(s, z) on a tile, with no coupling between samples.
class System {
public:
    virtual ~System() = default;
    virtual int stateRows() const = 0;
    /// If one sample is spread over all lanes, how many numbers of the state it uses; the others stay zero.
    /// The lanes then share their steps and their fate.
    virtual std::optional<int> spreadValues() const { return std::nullopt; }
    /// The working memory of one evaluation.
    virtual int frameRows() const = 0;
    virtual void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* frame) = 0;
};

/// A system whose evaluations can be run in reverse from their frames. "Bar" marks a cotangent.
class DifferentiableSystem : public System {
public:
    virtual int deltaRows() const = 0;
    /// stateBar = (∂F/∂z)ᵀ · slopeBar
    virtual void reverse(int segment, const Lanes* frame, const Lanes* slopeBar, Lanes* stateBar, Lanes* deltas) = 0;
    /// depthBar += (∂F/∂s)ᵀ · slopeBar
    virtual void addDepthCotangent(int segment, Pass pass, Lanes& depthBar) = 0;
    /// Adds (∂F/∂θ)ᵀ · slopeBar to the system's gradient. Several passes at once are faster.
    virtual void addGradient(int segment, std::span<const Pass> passes) = 0;
};

} // namespace odescope
