#pragma once

#include "core/base/grid.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace odescope {

struct Tensor {
    std::string type; ///< F32, F64, I32 or U8
    std::vector<std::int64_t> shape;
    std::string bytes;

    template <class T>
    static Tensor of(std::span<const T> values, std::vector<std::int64_t> shape);
    /// Throws InputError, naming the tensor, if it has another type.
    template <class T>
    std::vector<T> values(std::string_view name) const;
};

/// The safetensors format: a JSON header, then raw little-endian, row-major values.
struct TensorFile {
    std::map<std::string, std::string> metadata;
    std::map<std::string, Tensor> tensors;

    static TensorFile parse(std::string_view bytes);
    std::string serialize() const;

    /// These throw InputError if there is no such entry.
    const Tensor& tensor(const std::string& name) const;
    const std::string& text(const std::string& key) const;
    template <class T>
    void put(const std::string& name, const Grid<T>& grid) {
        tensors[name] = Tensor::of<T>(grid.values(), {grid.rows(), grid.columns()});
    }
    /// Throws InputError unless the tensor has this shape. Without `rows` it may have any number of them.
    template <class T>
    Grid<T> grid(const std::string& name, std::optional<int> rows, int columns) const;
    /// Throws InputError unless the metadata names this format, in a version up to `newest`.
    void requireFormat(std::string_view format, int newest) const;
};

} // namespace odescope
