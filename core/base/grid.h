#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace odescope {

/// A row-major table of numbers, light enough for every header. Eigen maps it where algebra is needed. It owns its
/// values. Indices are not checked. Spans and references into it last until assign() or append().
template <class T>
class Grid {
public:
    Grid() = default;
    Grid(int rows, int columns, T value = T{}) { assign(rows, columns, value); }

    /// Takes this shape, and sets every value to `value`.
    void assign(int rows, int columns, T value = T{}) {
        rows_ = rows;
        columns_ = columns;
        values_.assign(offset(rows), value);
    }
    /// Copies a row to the end. The first row sets the width, and later ones must have the same.
    void append(std::span<const T> row) {
        columns_ = static_cast<int>(row.size());
        values_.insert(values_.end(), row.begin(), row.end());
        ++rows_;
    }

    int rows() const { return rows_; }
    int columns() const { return columns_; }
    /// Whether it has no values. A grid without columns is empty, however many rows it has.
    bool empty() const { return values_.empty(); }
    std::span<T> row(int r) { return {values_.data() + offset(r), static_cast<size_t>(columns_)}; }
    std::span<const T> row(int r) const { return {values_.data() + offset(r), static_cast<size_t>(columns_)}; }
    T& operator()(int r, int c) { return values_[offset(r) + c]; }
    const T& operator()(int r, int c) const { return values_[offset(r) + c]; }
    std::span<T> values() { return values_; }
    std::span<const T> values() const { return values_; }
    bool operator==(const Grid&) const = default;

    /// The given rows, in the given order.
    Grid pick(std::span<const int> rows) const {
        Grid picked(0, columns_);
        if (!empty())
            for (const int r : rows)
                picked.append(row(r));
        return picked;
    }

private:
    size_t offset(int r) const { return static_cast<size_t>(r) * columns_; }

    int rows_ = 0;
    int columns_ = 0;
    std::vector<T> values_;
};

/// The size of a container as the signed type that all indices here have.
template <class Container>
int count(const Container& container) {
    return static_cast<int>(container.size());
}

} // namespace odescope
