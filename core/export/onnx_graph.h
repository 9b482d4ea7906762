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

/// A tensor of the graph. Unless said otherwise, it is float and has the shape [batch, n]. It is only a name, and its
/// builder must outlive it.
struct Value {
    Builder* builder = nullptr;
    std::string name;
};

using Values = std::vector<Value>;
using Integers = std::vector<std::int64_t>;

using Attributes = std::vector<std::pair<std::string, std::variant<std::int64_t, Integers>>>;

enum class Type { Float = 1, Int64 = 7, Bool = 9, Double = 11 };

/// Collects the nodes and constants of one graph. Operations and shapes are not checked. Equal constants are stored
/// once.
class Builder {
public:
    Builder();
    ~Builder();

    /// Declares a float input. `shape` is that of one sample; an open batch axis is put before it.
    Value input(const std::string& name, Integers shape, const std::string& openAxis = "batch");
    /// Declares an input of one int64 for each sample.
    Value integerInput(const std::string& name);
    /// Finishes the graph, with `value` as its one output. That is called `name`, and has `shape` behind the batch
    /// axis. Returns the bytes of the ONNX file. Call it once.
    std::string serialize(const Value& value, const std::string& name, Integers shape,
                          const std::vector<std::pair<std::string, std::string>>& metadata);

    Value constant(std::span<const float> values, const Integers& shape);
    /// A vector of doubles. The other two constants are float.
    Value constant(std::span<const double> values);
    Value constant(double value);
    Value integers(const Integers& values);

    /// Adds a node of the named ONNX operator, with one output.
    Value apply(const std::string& operation, const Values& inputs, const Attributes& attributes = {});
    Value cast(const Value& value, Type type) { return apply("Cast", {value}, {{"to", static_cast<int>(type)}}); }
    /// The slice from `first` up to, but without, `end` along the second axis.
    Value columns(const Value& value, int first, int end);
    /// An extent of 0 stays as it is, and one of −1 takes the rest.
    Value reshaped(const Value& value, const Integers& shape) { return apply("Reshape", {value, integers(shape)}); }
    Value joined(const Values& parts) { return apply("Concat", parts, {{"axis", 1}}); }
    /// [batch, 1]
    Value rowSums(const Value& value) { return apply("ReduceSum", {value, integers({1})}); }

    /// Takes the round's number as a float and the carried values. Returns their successors, and whether to go on.
    using Body = std::function<std::pair<Values, Value>(const Value& round, const Values& carried)>;
    /// An ONNX loop of at most `rounds` rounds, which gives the last carried values. `body` is called once, to build
    /// its nodes. A body that returns an empty Value as its condition runs all `rounds`.
    Values loop(std::int64_t rounds, const Values& carried, const Body& body);

    /// A loop with a round for each row of `rows`, which gives its body that row as [1, n] and the carried value.
    /// Returns the body's results as [batch, rows, n].
    Value scan(const Value& rows, const Value& carried,
               const std::function<Value(const Value& row, const Value& carried)>& body);

private:
    struct State;
    /// With `stacks`, the values of the first carried one after each round follow the results, along a new first axis.
    Values loop(const Value& rounds, const Values& carried, const Body& body, bool stacks);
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
