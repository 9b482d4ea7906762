#include "core/data/crossing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace odescope {
namespace {

using Vector = std::vector<double>;

constexpr int mostLegs = 1500;
/// A leg is at least so long, in deviations of the variables, and in those of their noise.
constexpr double shortestLeg = 0.2;
constexpr double legOverNoise = 6;
/// Two legs meet if they come this close, as a share of the shorter one.
constexpr double meeting = 0.1;
/// Their directions differ clearly below this cosine.
constexpr double alike = 0.72;
/// A path goes straight on above this one.
constexpr double straight = 0.85;
/// The share of the legs that must have met another. A stray one may be an outlier.
constexpr double fewestMet = 0.015;

/// A straight part of a path, in which it has moved by clearly more than its noise.
struct Leg {
    Vector from; ///< the variables, and then the forcings
    Vector along;
    int firstRow;
    int lastRow;
};

double dot(const Vector& a, const Vector& b, size_t size) {
    return std::inner_product(a.begin(), a.begin() + static_cast<int>(size), b.begin(), 0.0);
}

Vector difference(Vector a, const Vector& b) {
    std::ranges::transform(a, b, a.begin(), std::minus());
    return a;
}

/// On a line it is the median of three rows, since a single outlier would count as turning back.
Vector pointAt(const Record& record, const Tempo& tempo, const Stretch& stretch, int row) {
    Vector point;
    for (int c = 0; c < record.filled.columns(); ++c) {
        const auto [low, high] =
            std::minmax({record.filled(stretch.at(std::max(row - 1, 0)), c), record.filled(stretch.at(row + 1), c)});
        const float value = record.filled(stretch.at(row), c);
        const bool inner = record.filled.columns() == 1 && row > 0 && row + 1 < stretch.rows;
        point.push_back((inner ? std::clamp(value, low, high) : value) / std::max(tempo.deviation[c], 1e-30));
    }
    for (int c = 0; c < record.forcings.columns(); ++c)
        point.push_back(record.forcings(stretch.at(row), c));
    return point;
}

std::vector<Leg> legsOf(const Record& record, std::span<const Stretch> stretches) {
    const Tempo tempo = tempoOf(record, stretches);
    const size_t variables = tempo.noise.size();
    double noise = 0;
    for (size_t c = 0; c < variables; ++c)
        noise = std::hypot(noise, tempo.noise[c] / std::max(tempo.deviation[c], 1e-30));
    const double shortest = std::max(shortestLeg, std::min(legOverNoise * noise, 1.0));

    std::vector<Leg> legs;
    for (const Stretch& stretch : stretches) {
        Leg leg{pointAt(record, tempo, stretch, 0), {}, stretch.first, 0};
        for (int row = 1; row < stretch.rows && count(legs) < mostLegs; ++row) {
            Vector point = pointAt(record, tempo, stretch, row);
            leg.along = difference(point, leg.from);
            if (dot(leg.along, leg.along, variables) < shortest * shortest)
                continue;
            leg.lastRow = stretch.at(row);
            legs.push_back(std::exchange(leg, {std::move(point), {}, stretch.at(row), 0}));
        }
    }
    return legs;
}

/// The least distance between two legs, found by projecting from one to the other a few times.
double gapBetween(const Leg& a, const Leg& b) {
    const size_t size = a.from.size();
    const Vector offset = difference(b.from, a.from);
    const double aa = dot(a.along, a.along, size);
    const double bb = dot(b.along, b.along, size);
    const double ab = dot(a.along, b.along, size);
    const double ao = dot(a.along, offset, size);
    const double bo = dot(b.along, offset, size);
    double u = 0.5;
    double v = 0.5;
    for (int round = 0; round < 12; ++round) {
        u = std::clamp((ao + v * ab) / aa, 0.0, 1.0);
        v = std::clamp((u * ab - bo) / bb, 0.0, 1.0);
    }
    return std::sqrt(
        std::max(0.0, dot(offset, offset, size) + u * u * aa + v * v * bb + 2 * (v * bo - u * ao - u * v * ab)));
}

double cosineOf(const Leg& a, const Leg& b, size_t variables) {
    return dot(a.along, b.along, variables) /
           std::sqrt(dot(a.along, a.along, variables) * dot(b.along, b.along, variables));
}

/// Where the rows are few, a leg cuts a corner and crosses what the path does not. On a line there are no corners.
std::vector<Leg> straightOnes(const std::vector<Leg>& legs, size_t variables) {
    const auto goesOn = [&](size_t i) {
        return i + 1 < legs.size() && legs[i].lastRow == legs[i + 1].firstRow &&
               cosineOf(legs[i], legs[i + 1], variables) > straight;
    };
    std::vector<Leg> kept;
    for (size_t i = 0; i < legs.size(); ++i)
        if (variables == 1 || (i > 0 && goesOn(i - 1) && goesOn(i)))
            kept.push_back(legs[i]);
    return kept;
}

} // namespace

bool crossesItself(const Record& record, std::span<const Stretch> stretches) {
    const size_t variables = record.filled.columns();
    const std::vector<Leg> legs = straightOnes(legsOf(record, stretches), variables);
    Vector lengths;
    for (const Leg& leg : legs)
        lengths.push_back(std::sqrt(dot(leg.along, leg.along, variables)));
    std::vector<bool> met(legs.size());
    for (size_t a = 0; a < legs.size(); ++a)
        for (size_t b = 0; b < a; ++b)
            if (cosineOf(legs[a], legs[b], variables) < alike &&
                gapBetween(legs[a], legs[b]) < meeting * std::min(lengths[a], lengths[b]))
                met[a] = met[b] = true;
    return static_cast<double>(std::ranges::count(met, true)) > fewestMet * count(legs);
}

} // namespace odescope
