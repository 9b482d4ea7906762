#pragma once

#include "core/base/grid.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace odescope {

/// One tensor, which owns its bytes. `T` below is float, double, int or std::uint8_t.
struct Tensor {
    std::string type; ///< F32, F64, I32 or U8
    std::vector<std::int64_t> shape;
    std::string bytes;

    /// Copies the row-major values. That they fill `shape` is not checked.
    template <class T>
    static Tensor of(std::span<const T> values, std::vector<std::int64_t> shape);
    /// A copy of the values. Throws InputError if the tensor has another type, or if its bytes do not fit its shape.
    /// `name` is only for that message.
    template <class T>
    std::vector<T> values(std::string_view name) const;
};

/// The safetensors format: a JSON header, then raw little-endian, row-major values.
struct TensorFile {
    std::map<std::string, std::string> metadata;
    std::map<std::string, Tensor> tensors;

    /// Copies what it needs from `bytes`. Throws InputError if they are not safetensors or are cut short. A header of
    /// another shape throws nlohmann::json::exception, which reading() turns into an InputError.
    static TensorFile parse(std::string_view bytes);
    /// Throws JobError if the header would be larger than limits::jsonBytes.
    std::string serialize() const;

    /// References into `tensors` and `metadata`. These throw InputError if there is no such entry.
    const Tensor& tensor(const std::string& name) const;
    const std::string& text(const std::string& key) const;
    template <class T>
    void put(const std::string& name, const Grid<T>& grid) {
        tensors[name] = Tensor::of<T>(grid.values(), {grid.rows(), grid.columns()});
    }
    /// A copy of a tensor with two axes, as float, double or int. Throws InputError unless it has that type and `rows`
    /// times `columns` values. Without `rows` it may have any number of them.
    template <class T>
    Grid<T> grid(const std::string& name, std::optional<int> rows, int columns) const;
    /// Throws InputError unless the metadata names this format, in a version up to `newest`.
    void requireFormat(std::string_view format, int newest) const;
};

} // namespace odescope
