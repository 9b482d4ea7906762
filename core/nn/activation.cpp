#include "core/nn/activation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/activation.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/vector_inl.h"

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace odescope::kernels::HWY_NAMESPACE {

/// Coefficients run from the constant up. The fits below are all good to 2e-7 of the value, and take about half
/// the operations of Highway's general functions.
template <class... Higher>
HWY_INLINE Vector polynomial(Vector x, float constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0)
        return Set(tag, constant);
    else
        return MulAdd(polynomial(x, higher...), x, Set(tag, constant));
}

/// e to the power of x, for x ≤ 0.
HWY_INLINE Vector decay(Vector x) {
    const hn::RebindToSigned<decltype(tag)> integers;
    const Vector octaves = Max(Set(tag, -125.0F), Mul(x, Set(tag, std::numbers::log2e_v<float>)));
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the lowest bits.
    const Vector rounder = Set(tag, 12582912.0F);
    const Vector shifted = Add(octaves, rounder);
    const Vector fraction = polynomial(Sub(octaves, Sub(shifted, rounder)), 1.0F, 6.931471880e-1F, 2.402265076e-1F,
                                       5.550357114e-2F, 9.618082557e-3F, 1.339086336e-3F, 1.545316294e-4F);
    return BitCast(tag, Add(BitCast(integers, fraction), hn::ShiftLeft<23>(BitCast(integers, shifted))));
}

HWY_INLINE Vector sigmoid(Vector u, Vector decayed) {
    const Vector one = Set(tag, 1.0F);
    return Div(IfThenElse(Gt(u, Zero(tag)), one, decayed), Add(one, decayed));
}

// The gate comes to value() as exp(−|u|). In every Min and Max the data comes second, where x86 lets a NaN through.
struct Tanh {
    static constexpr bool gated = false;
    static HWY_INLINE Vector value(Vector u, Vector& /*gate*/) {
        const Vector x = Min(Set(tag, 7.9F), Max(Set(tag, -7.9F), u));
        const Vector square = Mul(x, x);
        // The denominator's leading coefficient is one, which turns a multiplication into an addition.
        Vector denominator = Add(square, Set(tag, 9.600888091e+02F));
        for (const float coefficient : {9.524753122e+04F, 1.846089264e+06F, 3.989625491e+06F})
            denominator = MulAdd(denominator, square, Set(tag, coefficient));
        return Div(Mul(x, polynomial(square, 3.989625491e+06F, 5.162169593e+05F, 1.182984133e+04F, 4.619177638e+01F)),
                   denominator);
    }
    static HWY_INLINE Vector slope(Vector a, Vector /*gate*/) { return NegMulAdd(a, a, Set(tag, 1.0F)); }
    static HWY_INLINE Vector curvature(Vector a, Vector gate) { return Mul(Mul(Set(tag, -2.0F), a), slope(a, gate)); }
};

struct Softplus {
    static constexpr bool gated = true;
    static HWY_INLINE Vector value(Vector u, Vector& gate) {
        const Vector e = gate;
        gate = sigmoid(u, e);
        const Vector log1pOverE = polynomial(e, 9.999997808e-1F, -4.999717452e-1F, 3.327192838e-1F, -2.447477418e-1F,
                                             1.768747670e-1F, -1.068500286e-1F, 4.349389982e-2F, -8.371152550e-3F);
        return MulAdd(e, log1pOverE, Max(Zero(tag), u));
    }
    static HWY_INLINE Vector slope(Vector /*a*/, Vector gate) { return gate; }
    static HWY_INLINE Vector curvature(Vector /*a*/, Vector gate) { return NegMulAdd(gate, gate, gate); }
};

struct Silu {
    static constexpr bool gated = true;
    static HWY_INLINE Vector value(Vector u, Vector& gate) {
        gate = sigmoid(u, gate);
        return Mul(u, gate);
    }
    static HWY_INLINE Vector slope(Vector a, Vector gate) { return MulAdd(a, Sub(Set(tag, 1.0F), gate), gate); }
    static HWY_INLINE Vector curvature(Vector a, Vector gate) {
        return Mul(Sub(Set(tag, 1.0F), gate), NegMulAdd(a, gate, Add(gate, slope(a, gate))));
    }
};

struct Elu {
    static constexpr bool gated = false;
    static HWY_INLINE Vector value(Vector u, Vector& /*gate*/) {
        return IfThenElse(Lt(u, Zero(tag)), Sub(decay(Neg(Abs(u))), Set(tag, 1.0F)), u);
    }
    static HWY_INLINE Vector slope(Vector a, Vector /*gate*/) { return Add(Min(Zero(tag), a), Set(tag, 1.0F)); }
    static HWY_INLINE Vector curvature(Vector a, Vector gate) {
        return IfThenElseZero(Lt(a, Zero(tag)), slope(a, gate));
    }
};

struct Relu {
    static constexpr bool gated = false;
    static HWY_INLINE Vector value(Vector u, Vector& /*gate*/) { return Max(Zero(tag), u); }
    static HWY_INLINE Vector slope(Vector a, Vector /*gate*/) {
        return IfThenElseZero(Gt(a, Zero(tag)), Set(tag, 1.0F));
    }
    static HWY_INLINE Vector curvature(Vector /*a*/, Vector /*gate*/) { return Zero(tag); }
};

template <class Body>
HWY_INLINE void withFunction(Activation activation, const Body& body) {
    switch (activation) {
    case Activation::Tanh:
        return body(Tanh{});
    case Activation::Softplus:
        return body(Softplus{});
    case Activation::Silu:
        return body(Silu{});
    case Activation::Elu:
        return body(Elu{});
    case Activation::Relu:
        return body(Relu{});
    }
}

void activate(Activation activation, Lanes* values, Lanes* gates, int rows) {
    withFunction(activation, [=]<class Function>(Function) HWY_ATTR {
        // Two short chains of operations overlap much better than one long one.
        for (int r = 0; Function::gated && r < rows; ++r)
            for (int l = 0; l < laneCount; l += width)
                Store(decay(Neg(Abs(Load(tag, &values[r][l])))), tag, &gates[r][l]);
        for (int r = 0; r < rows; ++r)
            for (int l = 0; l < laneCount; l += width) {
                Vector gate = Function::gated ? Load(tag, &gates[r][l]) : Zero(tag);
                Store(Function::value(Load(tag, &values[r][l]), gate), tag, &values[r][l]);
                if constexpr (Function::gated)
                    Store(gate, tag, &gates[r][l]);
            }
    });
}

template <class Function>
HWY_INLINE Vector gateAt(const Activated& layer, int r, int l) {
    return Function::gated ? Load(tag, &layer.gates[r][l]) : Zero(tag);
}

void timesSlope(const Activated& layer, const Lanes* in, Lanes* out) {
    withFunction(layer.activation, [=]<class Function>(Function) HWY_ATTR {
        for (int r = 0; r < layer.rows; ++r)
            for (int l = 0; l < laneCount; l += width) {
                const Vector slope = Function::slope(Load(tag, &layer.values[r][l]), gateAt<Function>(layer, r, l));
                Store(Mul(slope, Load(tag, &in[r][l])), tag, &out[r][l]);
            }
    });
}

void addCurvature(const Activated& layer, const Lanes* a, const Lanes* b, Lanes* out) {
    withFunction(layer.activation, [=]<class Function>(Function) HWY_ATTR {
        for (int r = 0; r < layer.rows; ++r)
            for (int l = 0; l < laneCount; l += width) {
                const Vector bend = Function::curvature(Load(tag, &layer.values[r][l]), gateAt<Function>(layer, r, l));
                const Vector product = Mul(Load(tag, &a[r][l]), Load(tag, &b[r][l]));
                Store(MulAdd(bend, product, Load(tag, &out[r][l])), tag, &out[r][l]);
            }
    });
}

} // namespace odescope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace odescope::kernels {

HWY_EXPORT(activate);
HWY_EXPORT(timesSlope);
HWY_EXPORT(addCurvature);

void activate(Activation activation, Lanes* values, Lanes* gates, int rows) {
    HWY_DYNAMIC_DISPATCH(activate)(activation, values, gates, rows);
}

void timesSlope(const Activated& layer, const Lanes* in, Lanes* out) {
    HWY_DYNAMIC_DISPATCH(timesSlope)(layer, in, out);
}

void addCurvature(const Activated& layer, const Lanes* a, const Lanes* b, Lanes* out) {
    HWY_DYNAMIC_DISPATCH(addCurvature)(layer, a, b, out);
}

} // namespace odescope::kernels
#endif
