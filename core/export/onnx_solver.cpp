#include "core/export/onnx_solver.h"

#include "core/ode/step_control.h"

#include <limits>

namespace odescope::onnx_graph {
namespace {

class Solver {
public:
    Solver(const SolverSettings& settings, const Slope& slope, Builder& graph, int rows)
        : settings_(settings), tableau_(tableauOf(settings.method)), slope_(slope), g_(graph), rows_(rows) {}

    Value fixed(const Value& start) const {
        const double size = 1.0 / settings_.steps;
        return g_.loop(settings_.steps, {start}, [&](const Value& round, const Values& carried) {
            const Value t = size * round;
            const Values slopes = stages(t, g_.constant(size), carried[0], slope_(t, carried[0]));
            return std::pair(Values{carried[0] + size * sum(tableau_.b, slopes)}, Value{});
        })[0];
    }

    /// Each row has its own t and step size, and rests with steps of zero once it has arrived.
    Value adaptive(const Value& start, bool triesWhole) const {
        const Value zero = g_.apply("Expand", {g_.constant(0), g_.apply("Shape", {g_.columns(start, 0, 1)})});
        const Value first = slope_(zero, start);
        const Values end = g_.loop(
            settings_.maxSteps, {start, first, zero, triesWhole ? zero + 1.0 : zero + firstStep(start, first)},
            [&](const Value&, const Values& carried) {
                const Value& state = carried[0];
                const Value& t = carried[2];
                const Value left = g_.constant(1) - t;
                const Value arrives = g_.apply("LessOrEqual", {left, (1 + 1e-6) * carried[3]});
                const Value size = choose(arrives, left, carried[3]);
                const Values slopes = stages(t, size, state, carried[1]);
                const Value candidate = state + size * sum(tableau_.b, slopes);
                const Value error = norm(size * sum(tableau_.error, slopes), state, candidate);

                const Value accepted = g_.apply("LessOrEqual", {error, g_.constant(1)});
                const Value growth =
                    choose(g_.apply("IsNaN", {error}), g_.constant(0), step_rules::safety * root(error));
                const Value factor =
                    g_.apply("Max", {atMost(growth, step_rules::largestGrowth),
                                     choose(accepted, g_.constant(1), g_.constant(step_rules::largestShrink))});
                const Value reached = choose(accepted, choose(arrives, g_.constant(1), t + size), t);
                const Value next = factor * size;
                const Value steering =
                    g_.apply("And", {g_.apply("Less", {reached, g_.constant(1)}),
                                     g_.apply("Greater", {next, g_.constant(step_rules::smallestStep)})});
                return std::pair(
                    Values{choose(accepted, candidate, state), choose(accepted, slopes.back(), carried[1]), reached,
                           next},
                    g_.cast(g_.apply("ReduceSum", {g_.cast(steering, Type::Float)}, {{"keepdims", 0}}), Type::Bool));
            });
        return choose(g_.apply("Less", {end[2], g_.constant(1)}), g_.constant(std::numeric_limits<double>::quiet_NaN()),
                      end[0]);
    }

private:
    Value choose(const Value& condition, const Value& yes, const Value& no) const {
        return g_.apply("Where", {condition, yes, no});
    }
    Value atMost(const Value& value, double bound) const { return g_.apply("Min", {value, g_.constant(bound)}); }
    /// To the power −1 / order.
    Value root(const Value& value) const {
        return g_.apply("Pow", {value + 1e-15, g_.constant(-1.0 / tableau_.order)});
    }

    static Value sum(const StageWeights& weights, const Values& slopes) {
        Value total;
        for (size_t i = 0; i < slopes.size(); ++i)
            if (weights[i] != 0)
                total = total.builder ? total + weights[i] * slopes[i] : weights[i] * slopes[i];
        return total;
    }

    Values stages(const Value& t, const Value& size, const Value& state, const Value& first) const {
        Values slopes{first};
        for (int i = 1; i < tableau_.stages; ++i)
            slopes.push_back(slope_(t + tableau_.c[i] * size, state + size * sum(tableau_.a[i], slopes)));
        return slopes;
    }

    Value norm(const Value& values, const Value& a, const Value& b) const {
        const Value ratio =
            values / (settings_.rtol * g_.apply("Max", {g_.apply("Abs", {a}), g_.apply("Abs", {b})}) + settings_.atol);
        const Value squares = ratio * ratio;
        return g_.apply("Sqrt",
                        {settings_.pooled() ? g_.apply("ReduceMean", {squares}) : 1.0 / rows_ * g_.rowSums(squares)});
    }

    Value firstStep(const Value& state, const Value& first) const {
        const Value size = norm(state, state, state);
        const Value speed = norm(first, state, state);
        const Value usable = g_.apply("Greater", {g_.apply("Min", {size, speed}), g_.constant(1e-5)});
        const Value trial = atMost(choose(usable, 0.01 * size / speed, g_.constant(step_rules::timidStep)), 1);
        const Value bend = norm(slope_(trial, state + trial * first) - first, state, state) / trial;
        return g_.apply("Min", {100.0 * trial, root(100.0 * g_.apply("Max", {speed, bend}))});
    }

    const SolverSettings& settings_;
    const Tableau& tableau_;
    const Slope& slope_;
    Builder& g_;
    int rows_;
};

} // namespace

Value solveOverUnit(const SolverSettings& settings, const Slope& slope, const Value& start, int rows, bool triesWhole) {
    const Solver solver(settings, slope, *start.builder, rows);
    return settings.adaptive() ? solver.adaptive(start, triesWhole) : solver.fixed(start);
}

} // namespace odescope::onnx_graph
