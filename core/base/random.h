#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace odescope {

/// Each use of the seed has its own stream, so that changing one leaves the others as they were.
enum class Stream : std::uint64_t { Data = 1, Split, Weights, Batches, Sampling, Brush, Trials, Windows, Pairs };

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean the same everywhere. `index`
/// tells apart the generators within one stream, such as those of each epoch.
class Random {
public:
    explicit Random(std::uint64_t seed, Stream stream = Stream::Data, std::uint64_t index = 0) : state_(seed) {
        state_ = next() ^ static_cast<std::uint64_t>(stream);
        state_ = next() ^ index;
        state_ = next();
    }

    std::uint64_t next() { return scrambled(state_ += 0x9e3779b97f4a7c15); }

    /// A one-to-one map under which every bit depends on all others.
    static std::uint64_t scrambled(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31U);
    }

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    double angle() { return uniform(0, 2 * std::numbers::pi); }
    /// From 0 to `bound` − 1.
    int below(int bound) { return static_cast<int>(uniform() * bound); }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(angle());
    }
    /// By Marsaglia's polar method, at a third of the cost of two calls of normal().
    std::array<double, 2> twoNormals() {
        for (;;) {
            const double x = uniform(-1, 1);
            const double y = uniform(-1, 1);
            if (const double square = x * x + y * y; square > 0 && square < 1) {
                const double factor = std::sqrt(-2 * std::log(square) / square);
                return {factor * x, factor * y};
            }
        }
    }
    void shuffle(std::span<int> values) {
        for (int i = static_cast<int>(values.size()) - 1; i > 0; --i)
            std::swap(values[i], values[below(i + 1)]);
    }

private:
    std::uint64_t state_;
};

} // namespace odescope
