#include "core/io/stores/safetensors.h"

#include "core/config/limits.h"
#include "core/io/common/json.h"

#include <bit>
#include <charconv>
#include <cstring>

namespace odescope {
namespace {

static_assert(std::endian::native == std::endian::little, "values are copied as they lie in memory");

constexpr size_t lengthBytes = sizeof(std::uint64_t);

template <class T>
constexpr std::string_view typeName = sizeof(T) == 1          ? "U8"
                                      : std::is_integral_v<T> ? "I32"
                                      : sizeof(T) == 4        ? "F32"
                                                              : "F64";

Tensor parseTensor(const std::string& name, const Json& entry, std::string_view data, size_t& claimed) {
    Tensor tensor{entry.at("dtype"), {}, {}};
    for (const Json& extent : entry.at("shape").get_ref<const Json::array_t&>())
        tensor.shape.push_back(wholeNumber(extent, 0, limits::fileBytes));
    const size_t begin = wholeNumber(entry.at("data_offsets").at(0), 0, limits::workspaceBytes);
    const size_t end = wholeNumber(entry.at("data_offsets").at(1), 0, limits::workspaceBytes);
    if (begin > end || end > data.size())
        throw InputError("The file is cut short: tensor {:.60} ends at byte {} of {}.", name, end, data.size());
    // Tensors that share their bytes could make a small file take any amount of memory.
    if ((claimed += end - begin) > data.size())
        throw InputError("The file is damaged: tensor {:.60} overlaps another.", name);
    tensor.bytes = data.substr(begin, end - begin);
    return tensor;
}

} // namespace

template <class T>
Tensor Tensor::of(std::span<const T> values, std::vector<std::int64_t> shape) {
    return {std::string(typeName<T>),
            std::move(shape),
            {reinterpret_cast<const char*>(values.data()), values.size_bytes()}};
}

template <class T>
std::vector<T> Tensor::values(std::string_view name) const {
    if (type != typeName<T>)
        throw InputError("Tensor {} has the type {:.20}, but must be {}.", name, type, typeName<T>);
    double size = sizeof(T);
    for (const std::int64_t extent : shape)
        size *= static_cast<double>(extent);
    if (size != static_cast<double>(bytes.size()))
        throw InputError("The file is damaged: the {} bytes of tensor {} do not fit its shape.", bytes.size(), name);
    std::vector<T> result(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<char*>(result.data()));
    return result;
}

template Tensor Tensor::of(std::span<const float>, std::vector<std::int64_t>);
template Tensor Tensor::of(std::span<const double>, std::vector<std::int64_t>);
template Tensor Tensor::of(std::span<const int>, std::vector<std::int64_t>);
template Tensor Tensor::of(std::span<const std::uint8_t>, std::vector<std::int64_t>);
template std::vector<std::uint8_t> Tensor::values(std::string_view) const;
template std::vector<float> Tensor::values(std::string_view) const;
template std::vector<double> Tensor::values(std::string_view) const;
template std::vector<int> Tensor::values(std::string_view) const;

TensorFile TensorFile::parse(std::string_view bytes) {
    if (bytes.size() <= lengthBytes || bytes[lengthBytes] != '{')
        throw InputError("This is not a safetensors file.");
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), lengthBytes);
    if (length > bytes.size() - lengthBytes)
        throw InputError("The file is cut short: its header needs {} bytes, and it has {}.", length, bytes.size());
    if (length > limits::jsonBytes)
        throw InputError("The header is larger than the limit of {} MB.", limits::jsonBytes >> 20);

    TensorFile file;
    size_t claimed = 0;
    const Json header = parseJson(bytes.substr(lengthBytes, length));
    for (const auto& item : header.items()) {
        if (item.key() == "__metadata__")
            item.value().get_to(file.metadata);
        else
            file.tensors[item.key()] =
                parseTensor(item.key(), item.value(), bytes.substr(lengthBytes + length), claimed);
    }
    return file;
}

std::string TensorFile::serialize() const {
    Json header = Json::object();
    if (!metadata.empty())
        header["__metadata__"] = metadata;
    size_t offset = 0;
    for (const auto& [name, entry] : tensors) {
        header[name] = {
            {"dtype", entry.type}, {"shape", entry.shape}, {"data_offsets", {offset, offset + entry.bytes.size()}}};
        offset += entry.bytes.size();
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    if (text.size() > limits::jsonBytes)
        throw JobError("The file's names and settings would be larger than the limit of {} MB.",
                       limits::jsonBytes >> 20);

    const std::uint64_t length = text.size();
    std::string bytes(reinterpret_cast<const char*>(&length), lengthBytes);
    bytes.reserve(lengthBytes + length + offset);
    bytes += text;
    for (const auto& [name, entry] : tensors)
        bytes += entry.bytes;
    return bytes;
}

const Tensor& TensorFile::tensor(const std::string& name) const {
    if (!tensors.contains(name))
        throw InputError("Tensor {} is missing.", name);
    return tensors.at(name);
}

template <class T>
Grid<T> TensorFile::grid(const std::string& name, std::optional<int> rows, int columns) const {
    const Tensor& stored = tensor(name);
    const std::vector<T> values = stored.values<T>(name);
    // Without values, the number of columns does not matter.
    if (stored.shape.size() != 2 || std::ssize(values) != (rows             ? *rows
                                                           : values.empty() ? 0
                                                                            : stored.shape[0]) *
                                                              columns)
        throw InputError("The file is damaged: tensor {} does not fit the rest.", name);
    Grid<T> result(values.empty() ? 0 : static_cast<int>(values.size() / columns), values.empty() ? 0 : columns);
    std::ranges::copy(values, result.values().begin());
    return result;
}

template Grid<float> TensorFile::grid(const std::string&, std::optional<int>, int) const;
template Grid<double> TensorFile::grid(const std::string&, std::optional<int>, int) const;
template Grid<int> TensorFile::grid(const std::string&, std::optional<int>, int) const;

const std::string& TensorFile::text(const std::string& key) const {
    if (!metadata.contains(key))
        throw InputError("The metadata has no \"{}\", so Odescope did not write this file.", key);
    return metadata.at(key);
}

void TensorFile::requireFormat(std::string_view format, int newest) const {
    if (text("format") != format)
        throw InputError("Its format is \"{:.40}\", and not \"{}\".", text("format"), format);
    const std::string& stated = text("format_version");
    int version = 0;
    const auto parsed = std::from_chars(stated.data(), stated.data() + stated.size(), version);
    if (parsed.ptr != stated.data() + stated.size() || version < 1 || version > newest)
        throw InputError("Its format version is {:.20}, and this Odescope reads up to {}. It needs a newer Odescope.",
                         stated, newest);
}

} // namespace odescope
