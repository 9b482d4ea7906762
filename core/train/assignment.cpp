#include "core/train/assignment.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace odescope {

// Shortest augmenting paths with dual prices, after Jonker and Volgenant.
void assignOptimally(const Grid<float>& starts, std::span<const int> data, const Grid<float>& ends,
                     std::span<int> noise) {
    using Row = std::array<float, mostAssigned>;
    constexpr float far = 1e30F;
    const int size = count(data);
    // Moving one side changes no assignment, and with equal means the search is short.
    std::array<Row, mostAssigned> cost{};
    for (int d = 0; d < starts.columns(); ++d) {
        Row end{};
        float shift = 0;
        for (int i = 0; i < size; ++i)
            shift += ((end[i] = ends(noise[i], d)) - starts(data[i], d)) / static_cast<float>(size);
        for (int i = 0; i < size; ++i)
            for (int j = 0; j < mostAssigned; ++j) {
                const float offset = starts(data[i], d) + shift - end[j];
                cost[i][j] += offset * offset;
            }
    }
    if (!std::ranges::all_of(std::span(cost).first(size), [](const Row& row) { return row[0] < 1e20F; }))
        return;

    Row rowPrice{};
    Row columnPrice{};
    std::array<int, mostAssigned> rowOf{};
    std::array<int, mostAssigned> columnOf{};
    rowOf.fill(-1);
    for (int free = 0; free < size; ++free) {
        Row distance;
        distance.fill(far);
        Row closed{};
        std::fill(closed.begin() + size, closed.end(), far);
        std::array<int, mostAssigned> cameFrom{};
        float reached = 0;
        int column = 0;
        for (int row = free; row >= 0; row = rowOf[column]) {
            const float base = reached - rowPrice[row];
            for (int j = 0; j < mostAssigned; ++j) {
                const float way = base + cost[row][j] - columnPrice[j] + closed[j];
                cameFrom[j] = way < distance[j] ? row : cameFrom[j];
                distance[j] = std::min(distance[j], way);
            }
            reached = far;
            for (int j = 0; j < size; ++j) {
                const float open = distance[j] + closed[j];
                column = open < reached ? j : column;
                reached = std::min(reached, open);
            }
            closed[column] = far;
        }
        rowPrice[free] += reached;
        for (int j = 0; j < size; ++j)
            if (closed[j] > 0 && rowOf[j] >= 0) {
                rowPrice[rowOf[j]] += reached - distance[j];
                columnPrice[j] -= reached - distance[j];
            }
        for (int row = -1; row != free;) {
            row = rowOf[column] = cameFrom[column];
            std::swap(columnOf[row], column);
        }
    }
    std::array<int, mostAssigned> before{};
    std::ranges::copy(noise, before.begin());
    for (int i = 0; i < size; ++i)
        noise[i] = before[columnOf[i]];
}

} // namespace odescope
