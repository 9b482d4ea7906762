#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

/// Builds ONNX graphs with ordinary arithmetic, and keeps protobuf out of sight.
namespace odescope::onnx_graph {

class Builder;

/// A tensor of the graph. Unless said otherwise, it is float and has the shape [batch, n].
struct Value {
    Builder* builder = nullptr;
    std::string name;
};

using Values = std::vector<Value>;
using Integers = std::vector<std::int64_t>;

using Attributes = std::vector<std::pair<std::string, std::variant<std::int64_t, Integers>>>;

enum class Type { Float = 1, Int64 = 7, Bool = 9, Double = 11 };

class Builder {
public:
    Builder();
    ~Builder();

    /// `shape` is that of one sample.
    Value input(const std::string& name, Integers shape);
    /// Finishes the graph, with `value` as its one output.
    std::string serialize(const Value& value, const std::string& name, int columns,
                          const std::vector<std::pair<std::string, std::string>>& metadata);

    Value constant(std::span<const float> values, const Integers& shape);
    Value constant(std::span<const double> values);
    Value constant(double value);
    Value integers(const Integers& values);

    Value apply(const std::string& operation, const Values& inputs, const Attributes& attributes = {});
    Value cast(const Value& value, Type type) { return apply("Cast", {value}, {{"to", static_cast<int>(type)}}); }
    Value columns(const Value& value, int first, int end);
    /// An extent of 0 stays as it is, and one of −1 takes the rest.
    Value reshaped(const Value& value, const Integers& shape) { return apply("Reshape", {value, integers(shape)}); }
    Value joined(const Values& parts) { return apply("Concat", parts, {{"axis", 1}}); }
    /// [batch, 1]
    Value rowSums(const Value& value) { return apply("ReduceSum", {value, integers({1})}); }

    /// Takes the round's number as a float and the carried values. Returns their successors, and whether to go on.
    using Body = std::function<std::pair<Values, Value>(const Value& round, const Values& carried)>;
    /// A body that leaves the condition unnamed runs all `rounds`.
    Values loop(std::int64_t rounds, const Values& carried, const Body& body);

private:
    struct State;
    Value fresh();
    Value initializer(Type type, const Integers& shape, std::span<const std::byte> bytes);

    std::unique_ptr<State> state_;
};

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);
Value operator+(const Value& a, double b);
Value operator*(double a, const Value& b);

} // namespace odescope::onnx_graph
