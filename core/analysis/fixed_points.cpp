#include "core/analysis/fixed_points.h"

#include "core/base/errors.h"
#include "core/base/random.h"

#include <Eigen/Dense>

namespace odescope {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

constexpr int rounds = 30;
constexpr int mostPoints = 64;
constexpr double margin = 0.15;
/// As shares of the box: a step this short has converged, two points this close are one, and no step is longer.
constexpr double converged = 1e-4;
constexpr double same = 5e-3;
constexpr double longestStep = 0.25;
constexpr double nearby = 0.06;
/// As shares of an eigenvalue's size: a real part this small neither grows nor decays, nor does such a rotation count.
constexpr double negligible = 2e-3;

Vector vectorOf(std::span<const float> values) {
    return Eigen::Map<const Eigen::VectorXf>(values.data(), count(values)).cast<double>();
}

/// By central differences, whose step balances the rounding of floats against the field's curvature.
Matrix jacobianAt(const Grid<float>& nudged, const Grid<float>& slopes, int state) {
    const int size = slopes.columns();
    Matrix jacobian(size, size);
    for (int d = 0; d < size; ++d) {
        const int up = 2 * (state * size + d);
        jacobian.col(d) =
            (vectorOf(slopes.row(up)) - vectorOf(slopes.row(up + 1))) / (nudged(up, d) - nudged(up + 1, d));
    }
    return jacobian;
}

std::vector<Matrix> jacobians(FieldSampler& field, const FieldSlice& slice, const Grid<float>& states) {
    if (states.columns() > mostAnalysedEntries)
        throw InputError("The state has {} entries, and the field is analysed only up to {}.", states.columns(),
                         mostAnalysedEntries);
    Grid<float> nudged(0, states.columns());
    for (int row = 0; row < states.rows(); ++row)
        for (int d = 0; d < states.columns(); ++d)
            for (const float side : {1.0F, -1.0F}) {
                nudged.append(states.row(row));
                nudged(nudged.rows() - 1, d) += side * (3e-3F + 1e-4F * std::abs(states(row, d)));
            }
    const Grid<float> slopes = field.slopes(nudged, slice.depth, slice.control);
    std::vector<Matrix> result;
    result.reserve(states.rows());
    for (int row = 0; row < states.rows(); ++row)
        result.push_back(jacobianAt(nudged, slopes, row));
    return result;
}

struct Region {
    Vector low;
    Vector size;

    explicit Region(const Grid<float>& visited) : low(vectorOf(visited.row(0))) {
        Vector high = low;
        for (int row = 0; row < visited.rows(); ++row) {
            low = low.cwiseMin(vectorOf(visited.row(row)));
            high = high.cwiseMax(vectorOf(visited.row(row)));
        }
        // An entry in which the paths hardly differ still gets some room.
        const Vector room = margin * (high - low).cwiseMax(std::max(0.2 * (high - low).maxCoeff(), 0.1));
        low -= room;
        size = high + room - low;
    }

    double shareOf(const Vector& step) const { return step.cwiseQuotient(size).lpNorm<Eigen::Infinity>(); }
    bool holds(const Vector& state, double slack) const { return shareOf(state - low - size / 2) <= 0.5 + slack; }
};

/// Half lie on the paths, and half anywhere in the region.
Grid<float> seedsIn(const Region& region, const Grid<float>& visited, int wanted) {
    Grid<float> seeds(0, visited.columns());
    Random random(0);
    for (int i = 0; i < wanted; ++i) {
        seeds.append(visited.row(random.below(visited.rows())));
        for (int d = 0; i % 2 == 0 && d < seeds.columns(); ++d)
            seeds(i, d) = static_cast<float>(region.low[d] + region.size[d] * random.uniform());
    }
    return seeds;
}

PointKind kindOf(const std::vector<std::complex<double>>& eigenvalues) {
    double largest = 0;
    for (const std::complex<double> value : eigenvalues)
        largest = std::max(largest, std::abs(value));
    int growing = 0;
    int decaying = 0;
    bool turns = false;
    for (const std::complex<double> value : eigenvalues) {
        if (std::abs(value) <= 1e-5 * largest)
            return PointKind::Degenerate;
        growing += value.real() > negligible * std::abs(value) ? 1 : 0;
        decaying += value.real() < -negligible * std::abs(value) ? 1 : 0;
        turns |= std::abs(value.imag()) > 10 * negligible * std::abs(value);
    }
    if (growing > 0 && decaying > 0)
        return PointKind::Saddle;
    if (growing > 0)
        return turns ? PointKind::UnstableSpiral : PointKind::UnstableNode;
    if (decaying < count(eigenvalues))
        return PointKind::Centre;
    return turns ? PointKind::StableSpiral : PointKind::StableNode;
}

FixedPoint described(const Vector& state, const Matrix& jacobian) {
    const Eigen::VectorXcd values = Eigen::EigenSolver<Matrix>(jacobian, false).eigenvalues();
    FixedPoint point{{state.begin(), state.end()}, {values.begin(), values.end()}};
    std::ranges::sort(point.eigenvalues, std::greater(),
                      [](std::complex<double> value) { return std::pair(value.real(), value.imag()); });
    point.kind = kindOf(point.eigenvalues);
    return point;
}

} // namespace

Message nameOf(PointKind kind) {
    return std::array{
        Message("stable node"),     Message("stable spiral"), Message("saddle"),    Message("centre"),
        Message("unstable spiral"), Message("unstable node"), Message("degenerate")}[static_cast<int>(kind)];
}

std::vector<FixedPoint> fixedPoints(FieldSampler& field, const FieldSlice& slice, const Grid<float>& visited,
                                    int seeds) {
    Grid<float> finite(0, visited.columns());
    for (int row = 0; row < visited.rows(); ++row)
        if (vectorOf(visited.row(row)).allFinite())
            finite.append(visited.row(row));
    if (finite.empty())
        return {};
    const Region region(finite);
    Grid<float> states = seedsIn(region, finite, seeds);
    std::vector<FixedPoint> found;
    std::optional<double> usualSpeed;
    for (int round = 0; round < rounds && !states.empty(); ++round) {
        const Grid<float> slopes = field.slopes(states, slice.depth, slice.control);
        const std::vector<Matrix> matrices = jacobians(field, slice, states);
        usualSpeed = usualSpeed.value_or(vectorOf(slopes.values()).norm() / std::sqrt(slopes.rows()));
        Grid<float> next(0, states.columns());
        for (int row = 0; row < states.rows(); ++row) {
            const Vector slope = vectorOf(slopes.row(row));
            const Vector step = -matrices[row].completeOrthogonalDecomposition().solve(slope);
            const double share = region.shareOf(step);
            const Vector state = vectorOf(states.row(row)) + step * std::min(1.0, longestStep / share);
            const auto isHere = [&](const FixedPoint& point) {
                return region.shareOf(vectorOf(point.state) - state) < same;
            };
            if (!state.allFinite() || !region.holds(state, longestStep) || std::ranges::any_of(found, isHere))
                continue;
            if (share > converged)
                next.append(std::vector<float>(state.begin(), state.end()));
            // A singular Jacobian also stops the steps where the field is not zero.
            else if (region.holds(state, 0) && slope.norm() <= 1e-2 * *usualSpeed && count(found) < mostPoints)
                found.push_back(described(state, matrices[row]));
        }
        states = std::move(next);
    }
    for (FixedPoint& point : found)
        for (int row = 0; row < finite.rows() && !point.visited; ++row)
            point.visited = region.shareOf(vectorOf(finite.row(row)) - vectorOf(point.state)) < nearby;
    std::ranges::sort(found, {}, &FixedPoint::state);
    return found;
}

std::vector<Deformation> deformations(FieldSampler& field, const FieldSlice& slice, const Grid<float>& states) {
    std::vector<Deformation> result;
    for (const Matrix& jacobian : jacobians(field, slice, states))
        result.push_back({jacobian.trace(), Eigen::SelfAdjointEigenSolver<Matrix>((jacobian + jacobian.transpose()) / 2,
                                                                                  Eigen::EigenvaluesOnly)
                                                .eigenvalues()
                                                .maxCoeff()});
    return result;
}

} // namespace odescope
