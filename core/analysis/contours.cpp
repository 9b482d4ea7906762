#include "core/analysis/contours.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

namespace odescope {
namespace {

/// Joins segments that share a lattice edge, so that dashes and joins run along whole curves.
class Chains {
public:
    void link(int a, Point atA, int b, Point atB) {
        nodes_[a].at = atA;
        nodes_[a].neighbours.push_back(b);
        nodes_[b].at = atB;
        nodes_[b].neighbours.push_back(a);
    }

    std::vector<Polyline> lines() {
        std::vector<Polyline> all;
        for (const size_t ends : {1, 2})
            for (auto& [start, node] : nodes_)
                if (node.neighbours.size() == ends)
                    all.push_back(follow(start));
        return all;
    }

private:
    struct Node {
        Point at;
        std::vector<int> neighbours;
    };

    Polyline follow(int edge) {
        Polyline line{nodes_[edge].at};
        while (!nodes_[edge].neighbours.empty()) {
            const int next = nodes_[edge].neighbours.back();
            nodes_[edge].neighbours.pop_back();
            std::erase(nodes_[next].neighbours, edge);
            line.push_back(nodes_[edge = next].at);
        }
        return line;
    }

    std::map<int, Node> nodes_;
};

/// Works in the units of the drawing, where distances mean what the eye sees.
class StreamlineTracer {
public:
    StreamlineTracer(const Grid<float>& dx, const Grid<float>& dy, const Box& box, Point size, double spacing)
        : dx_(dx), dy_(dy), box_(box), size_(size), spacing_(spacing),
          cells_(static_cast<int>(size[1] / spacing) + 3, static_cast<int>(size[0] / spacing) + 3) {}

    std::vector<Polyline> trace() {
        // Seeds are tried in a fixed order from the centre out, so that lines move little when the field does.
        std::vector<Point> seeds;
        const double pitch = spacing_ / 2.5;
        for (int i = 0; (i + 0.5) * pitch < size_[0]; ++i)
            for (int j = 0; (j + 0.5) * pitch < size_[1]; ++j)
                seeds.push_back({(i + 0.5) * pitch, (j + 0.5) * pitch});
        std::ranges::sort(seeds, {}, [&](Point p) { return squaredDistance(p, {size_[0] / 2, size_[1] / 2}); });

        std::vector<Polyline> lines;
        for (const Point& seed : seeds) {
            if (crowded(seed, spacing_))
                continue;
            Polyline line{seed};
            extend(line, -1);
            std::ranges::reverse(line);
            extend(line, 1);
            if (line.size() < 7)
                continue;
            for (Point& point : line) {
                cells_(cellOf(point[1]), cellOf(point[0])).push_back(point);
                point = box_.at(point[0] / size_[0], point[1] / size_[1]);
            }
            lines.push_back(std::move(line));
        }
        return lines;
    }

private:
    static double squaredDistance(Point a, Point b) {
        return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
    }
    int cellOf(double coordinate) const { return static_cast<int>(coordinate / spacing_) + 1; }

    bool crowded(Point point, double distance) const {
        for (int row = cellOf(point[1]) - 1; row <= cellOf(point[1]) + 1; ++row)
            for (int column = cellOf(point[0]) - 1; column <= cellOf(point[0]) + 1; ++column)
                for (const Point& other : cells_(row, column))
                    if (squaredDistance(point, other) < distance * distance)
                        return true;
        return false;
    }

    std::optional<Point> heading(Point at) const {
        const double u = at[0] / size_[0];
        const double v = at[1] / size_[1];
        const Point velocity{sampleAt(dx_, u, v) * size_[0] / box_.size(0),
                             sampleAt(dy_, u, v) * size_[1] / box_.size(1)};
        const double speed = std::sqrt(squaredDistance(velocity, {0, 0}));
        if (!(speed > 1e-9 && std::isfinite(speed)))
            return std::nullopt;
        return Point{velocity[0] / speed, velocity[1] / speed};
    }

    void extend(Polyline& line, double sign) const {
        const double step = sign * spacing_ / 4.5;
        const double closest = 0.5 * spacing_;
        while (line.size() < 600) {
            const Point from = line.back();
            const auto first = heading(from);
            const auto second =
                first ? heading({from[0] + step / 2 * (*first)[0], from[1] + step / 2 * (*first)[1]}) : first;
            if (!second || squaredDistance(*first, *second) > 0.5)
                return;
            const Point to{from[0] + step * (*second)[0], from[1] + step * (*second)[1]};
            const auto isNear = [&](Point earlier) { return squaredDistance(earlier, to) < closest * closest; };
            if (to[0] < 0 || to[1] < 0 || to[0] > size_[0] || to[1] > size_[1] || crowded(to, closest) ||
                (line.size() > 5 && std::any_of(line.begin(), line.end() - 5, isNear)))
                return;
            line.push_back(to);
        }
    }

    const Grid<float>& dx_;
    const Grid<float>& dy_;
    Box box_;
    Point size_;
    double spacing_;
    Grid<Polyline> cells_;
};

} // namespace

double sampleAt(const Grid<float>& values, double u, double v) {
    const double x = std::clamp(u, 0.0, 1.0) * (values.columns() - 1);
    const double y = std::clamp(v, 0.0, 1.0) * (values.rows() - 1);
    const int column = std::min(static_cast<int>(x), values.columns() - 2);
    const int row = std::min(static_cast<int>(y), values.rows() - 2);
    const auto along = [&](int r) {
        return values(r, column) + (x - column) * (values(r, column + 1) - values(r, column));
    };
    return along(row) + (y - row) * (along(row + 1) - along(row));
}

std::vector<Polyline> zeroContours(const Grid<float>& values, const Box& box) {
    Chains chains;
    for (int row = 0; row + 1 < values.rows(); ++row)
        for (int column = 0; column + 1 < values.columns(); ++column) {
            std::array<std::pair<int, Point>, 4> crossings;
            size_t found = 0;
            const auto check = [&](int r, int c, int up) {
                const double a = values(r, c);
                const double b = values(r + up, c + 1 - up);
                if ((a > 0) == (b > 0) || !std::isfinite(a - b))
                    return;
                const double t = a / (a - b);
                crossings[found++] = {
                    2 * (r * values.columns() + c) + up,
                    box.at((c + t * (1 - up)) / (values.columns() - 1), (r + t * up) / (values.rows() - 1))};
            };
            check(row, column, 0);
            check(row, column + 1, 1);
            check(row + 1, column, 0);
            check(row, column, 1);
            for (size_t i = 0; i + 1 < found; i += 2)
                chains.link(crossings[i].first, crossings[i].second, crossings[i + 1].first, crossings[i + 1].second);
        }
    return chains.lines();
}

std::vector<Polyline> classBoundaries(const Grid<float>& logits, int columns, const Box& box) {
    std::vector<bool> wins(logits.columns());
    std::vector<std::array<float, 2>> topTwo;
    for (int i = 0; i < logits.rows(); ++i) {
        std::ranges::partial_sort_copy(logits.row(i), topTwo.emplace_back(), std::greater());
        wins[std::ranges::max_element(logits.row(i)) - logits.row(i).begin()] = true;
    }
    std::vector<Polyline> lines;
    Grid<float> margin(logits.rows() / columns, columns);
    // The last class borders only on others, whose outlines are drawn already.
    for (int c = 0; c + 1 < logits.columns(); ++c) {
        if (!wins[c])
            continue;
        for (int i = 0; i < logits.rows(); ++i)
            margin.values()[i] = logits(i, c) - topTwo[i][logits(i, c) == topTwo[i][0] ? 1 : 0];
        std::ranges::move(zeroContours(margin, box), std::back_inserter(lines));
    }
    return lines;
}

std::vector<Polyline> streamlines(const Grid<float>& dx, const Grid<float>& dy, const Box& box, Point size,
                                  double spacing) {
    return StreamlineTracer(dx, dy, box, size, spacing).trace();
}

} // namespace odescope
