#include "core/analysis/plane.h"

#include "core/base/random.h"

#include <Eigen/Core>

#include <map>
#include <numeric>

namespace odescope {

Axis Axis::along(int index, int size) {
    Axis axis{std::vector<double>(size)};
    axis.direction[index] = 1;
    return axis;
}

double Axis::of(std::span<const float> point) const {
    return offset + scale * std::inner_product(direction.begin(), direction.end(), point.begin(), 0.0);
}

void Axis::place(std::span<float> point, double coordinate) const {
    const double distance = (coordinate - of(point)) / scale;
    for (size_t i = 0; i < point.size(); ++i)
        point[i] += static_cast<float>(distance * direction[i]);
}

std::vector<Axis> principalAxes(const Grid<float>& points, int wanted, const Progress& progress, const Axis* apart) {
    const int size = points.columns();
    Eigen::MatrixXd centred(size, points.rows());
    Eigen::Index used = 0;
    for (int row = 0; row < points.rows(); ++row)
        if (const Eigen::Map<const Eigen::VectorXf> point(points.row(row).data(), size); point.allFinite())
            centred.col(used++) = point.cast<double>();
    centred.conservativeResize(size, used);
    if (used > 0)
        centred.colwise() -= centred.rowwise().mean().eval();

    // Power iteration from fixed starts. Unlike a full decomposition it is cheap for wide states, and its axes neither
    // flip nor spin from one training step to the next when two directions are about as wide.
    std::vector<Eigen::VectorXd> found;
    if (apart)
        found.emplace_back(Eigen::Map<const Eigen::VectorXd>(apart->direction.data(), size));
    const auto orthogonal = [&](Eigen::VectorXd vector) {
        for (int pass = 0; pass < 2; ++pass)
            for (const Eigen::VectorXd& other : found)
                vector -= other.dot(vector) * other;
        return vector;
    };
    std::vector<Axis> axes;
    Random random(0);
    for (int i = 0; i < wanted && count(found) < size; ++i) {
        Eigen::VectorXd vector = Eigen::VectorXd::NullaryExpr(size, [&] { return 0.05 * random.normal(); });
        vector[i] = 1;
        vector = orthogonal(vector).normalized();
        for (int round = 0; round < 40; ++round) {
            progress.check();
            if (const Eigen::VectorXd next = orthogonal(centred * (centred.transpose() * vector)); next.norm() > 1e-9)
                vector = next.normalized();
        }
        axes.push_back({{vector.begin(), vector.end()}});
        found.push_back(vector);
    }
    return axes;
}

std::vector<Axis> separatingAxes(Grid<float> points, std::span<const int> labels, int wanted,
                                 const Progress& progress) {
    constexpr float ownShare = 0.2F;
    const auto vectorOf = [&](int row) {
        return Eigen::Map<Eigen::VectorXf>(points.row(row).data(), points.columns());
    };
    std::map<int, std::vector<int>> classes;
    for (int row = 0; row < points.rows(); ++row)
        if (vectorOf(row).allFinite())
            classes[labels[row]].push_back(row);
    for (const auto& [label, rows] : classes) {
        Eigen::VectorXf mean = Eigen::VectorXf::Zero(points.columns());
        for (const int row : rows)
            mean += vectorOf(row) / static_cast<float>(rows.size());
        for (const int row : rows)
            vectorOf(row) = mean + ownShare * (vectorOf(row) - mean);
    }
    return principalAxes(points, wanted, progress);
}

Grid<float> lattice(const Box& box, int columns, int rows, const Axis& x, const Axis* y,
                    std::span<const float> anchor) {
    Grid<float> points(columns * rows, count(anchor));
    for (int i = 0; i < points.rows(); ++i) {
        const std::div_t cell = std::div(i, columns);
        const Point at = box.at(cell.rem / std::max(columns - 1.0, 1.0), cell.quot / std::max(rows - 1.0, 1.0));
        std::ranges::copy(anchor, points.row(i).begin());
        x.place(points.row(i), at[0]);
        if (y)
            y->place(points.row(i), at[1]);
    }
    return points;
}

} // namespace odescope
