#include "core/export/onnx_graph.h"

#include <onnx/onnx_pb.h>

#include <map>
#include <utility>

namespace odescope::onnx_graph {
namespace {

constexpr int opset = 17;
constexpr int irVersion = 8;

/// An extent below zero is left open. No extents make a scalar.
void declare(onnx::ValueInfoProto& info, const std::string& name, Type type, const Integers& shape,
             const std::string& openAxis = "batch") {
    info.set_name(name);
    onnx::TypeProto::Tensor& tensor = *info.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(static_cast<int>(type));
    onnx::TensorShapeProto& extents = *tensor.mutable_shape();
    for (const std::int64_t extent : shape) {
        onnx::TensorShapeProto::Dimension& dimension = *extents.add_dim();
        if (extent >= 0)
            dimension.set_dim_value(extent);
        else if (extents.dim_size() == 1)
            dimension.set_dim_param(openAxis);
    }
}

} // namespace

struct Builder::State {
    onnx::ModelProto model;
    /// Where nodes go: the model's graph, or the body of a loop.
    onnx::GraphProto* graph = model.mutable_graph();
    std::map<std::tuple<Type, Integers, std::string>, Value> constants;
    int names = 0;
};

Builder::Builder() : state_(std::make_unique<State>()) {}

Builder::~Builder() = default;

Value Builder::fresh() {
    return {this, "t" + std::to_string(state_->names++)};
}

Value Builder::input(const std::string& name, Integers shape, const std::string& openAxis) {
    shape.insert(shape.begin(), -1);
    declare(*state_->graph->add_input(), name, Type::Float, shape, openAxis);
    return {this, name};
}

Value Builder::integerInput(const std::string& name) {
    declare(*state_->graph->add_input(), name, Type::Int64, {-1});
    return {this, name};
}

Value Builder::initializer(Type type, const Integers& shape, std::span<const std::byte> bytes) {
    const std::string raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    Value& value = state_->constants[{type, shape, raw}];
    if (!value.builder) {
        value = fresh();
        onnx::TensorProto& tensor = *state_->model.mutable_graph()->add_initializer();
        tensor.set_name(value.name);
        tensor.set_data_type(static_cast<int>(type));
        tensor.mutable_dims()->Add(shape.begin(), shape.end());
        tensor.set_raw_data(raw);
    }
    return value;
}

Value Builder::constant(std::span<const float> values, const Integers& shape) {
    return initializer(Type::Float, shape, std::as_bytes(values));
}

Value Builder::constant(std::span<const double> values) {
    return initializer(Type::Double, {static_cast<std::int64_t>(values.size())}, std::as_bytes(values));
}

Value Builder::constant(double value) {
    const auto narrow = static_cast<float>(value);
    return constant({&narrow, 1}, {});
}

Value Builder::integers(const Integers& values) {
    return initializer(Type::Int64, {static_cast<std::int64_t>(values.size())}, std::as_bytes(std::span(values)));
}

Value Builder::apply(const std::string& operation, const Values& inputs, const Attributes& attributes) {
    onnx::NodeProto& node = *state_->graph->add_node();
    node.set_op_type(operation);
    for (const Value& value : inputs)
        node.add_input(value.name);
    for (const auto& [name, value] : attributes) {
        onnx::AttributeProto& attribute = *node.add_attribute();
        attribute.set_name(name);
        if (const auto* const list = std::get_if<Integers>(&value)) {
            attribute.set_type(onnx::AttributeProto::INTS);
            attribute.mutable_ints()->Add(list->begin(), list->end());
        } else {
            attribute.set_type(onnx::AttributeProto::INT);
            attribute.set_i(std::get<std::int64_t>(value));
        }
    }
    Value result = fresh();
    node.add_output(result.name);
    return result;
}

Value Builder::columns(const Value& value, int first, int end) {
    return apply("Slice", {value, integers({first}), integers({end}), integers({1})});
}

Values Builder::loop(std::int64_t rounds, const Values& carried, const Body& body) {
    return loop(initializer(Type::Int64, {}, std::as_bytes(std::span(&rounds, 1))), carried, body, false);
}

Value Builder::scan(const Value& rows, const Value& carried,
                    const std::function<Value(const Value&, const Value&)>& body) {
    const Value rounds = apply("Squeeze", {apply("Gather", {apply("Shape", {rows}), integers({0})})});
    const auto eachRow = [&](const Value& round, const Values& before) {
        const Value row = apply("Gather", {rows, reshaped(cast(round, Type::Int64), {1})});
        return std::pair(Values{body(row, before[0])}, Value{});
    };
    return apply("Transpose", {loop(rounds, {carried}, eachRow, true).back()}, {{"perm", Integers{1, 0, 2}}});
}

Values Builder::loop(const Value& rounds, const Values& carried, const Body& body, bool stacks) {
    onnx::GraphProto inner;
    onnx::GraphProto* const outer = std::exchange(state_->graph, &inner);
    inner.set_name(fresh().name);
    const auto take = [&](Type type, const Integers& shape) {
        Value value = fresh();
        declare(*inner.add_input(), value.name, type, shape);
        return value;
    };
    const Value round = take(Type::Int64, {});
    const Value going = take(Type::Bool, {});
    Values before;
    for (size_t i = 0; i < carried.size(); ++i)
        before.push_back(take(Type::Float, {-1, -1}));
    const auto [after, goesOn] = body(cast(round, Type::Float), before);
    declare(*inner.add_output(), apply("Identity", {goesOn.builder ? goesOn : going}).name, Type::Bool, {});
    for (const Value& value : after)
        declare(*inner.add_output(), apply("Identity", {value}).name, Type::Float, {-1, -1});
    if (stacks)
        declare(*inner.add_output(), apply("Identity", {after[0]}).name, Type::Float, {-1, -1});
    state_->graph = outer;

    const bool yes = true;
    Values inputs{rounds, initializer(Type::Bool, {}, std::as_bytes(std::span(&yes, 1)))};
    inputs.insert(inputs.end(), carried.begin(), carried.end());
    Values results{apply("Loop", inputs)};
    onnx::NodeProto& node = *outer->mutable_node()->rbegin();
    while (results.size() < carried.size() + (stacks ? 1 : 0))
        node.add_output(results.emplace_back(fresh()).name);
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name("body");
    attribute.set_type(onnx::AttributeProto::GRAPH);
    *attribute.mutable_g() = std::move(inner);
    return results;
}

std::string Builder::serialize(const Value& value, const std::string& name, Integers shape,
                               const std::vector<std::pair<std::string, std::string>>& metadata) {
    onnx::ModelProto& model = state_->model;
    apply("Identity", {value});
    state_->graph->mutable_node()->rbegin()->set_output(0, name);
    shape.insert(shape.begin(), -1);
    declare(*state_->graph->add_output(), name, Type::Float, shape);
    state_->graph->set_name("neural_ode");
    model.set_ir_version(irVersion);
    model.set_producer_name("Odescope");
    model.add_opset_import()->set_version(opset);
    for (const auto& [key, text] : metadata) {
        onnx::StringStringEntryProto& entry = *model.add_metadata_props();
        entry.set_key(key);
        entry.set_value(text);
    }
    return model.SerializeAsString();
}

Value operator+(const Value& a, const Value& b) {
    return a.builder->apply("Add", {a, b});
}

Value operator-(const Value& a, const Value& b) {
    return a.builder->apply("Sub", {a, b});
}

Value operator*(const Value& a, const Value& b) {
    return a.builder->apply("Mul", {a, b});
}

Value operator/(const Value& a, const Value& b) {
    return a.builder->apply("Div", {a, b});
}

Value operator+(const Value& a, double b) {
    return a + a.builder->constant(b);
}

Value operator*(double a, const Value& b) {
    return b.builder->constant(a) * b;
}

} // namespace odescope::onnx_graph
