#pragma once

#include <array>
#include <vector>

namespace odescope {

enum class Method { Dopri5, Tsit5, Bosh3, Euler, Midpoint, Rk4 };

inline constexpr int maxStages = 7;
using StageWeights = std::array<double, maxStages>;

/// An explicit Runge-Kutta method. In the adaptive ones the last stage is the next step's first.
struct Tableau {
    int stages;
    int order;
    bool adaptive;                         ///< whether it estimates its error
    StageWeights c;                        ///< the fraction of the step at which each stage lies
    std::array<StageWeights, maxStages> a; ///< a[i][j] is the weight of slope j in the input of stage i
    StageWeights b;                        ///< the weights of the slopes in the result
    StageWeights error;                    ///< b minus the weights of the embedded method
    /// Dense output: for each stage, the coefficients of θ, θ², θ³ and θ⁴ in its weight b(θ).
    std::array<std::array<double, 4>, maxStages> dense;

    /// Evaluations of f that one more step costs.
    int evaluationsPerStep() const { return adaptive ? stages - 1 : stages; }
    /// The weights that reach the fraction `theta` of a step.
    StageWeights weightsAt(double theta) const;
};

/// The tableau lasts as long as the program.
const Tableau& tableauOf(Method method);
/// In the order of the enumeration.
std::vector<Method> allMethods();

} // namespace odescope
