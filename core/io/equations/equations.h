#pragma once

#include "core/base/errors.h"
#include "core/base/random.h"
#include "core/config/experiment.h"

#include <memory>

namespace odescope {

/// A fault in typed equations, with its place.
struct EquationError : InputError {
    /// `line` and `column` count from 0, the latter in bytes.
    EquationError(int atLine, int atColumn, const Message& fault);
    int line;
    int column;
};

/// Differential equations as people type them, one statement in each line:
///
///     x' = y           the slope of a variable; also dx/dt = y
///     x'' = -sin(x)    of higher order, which makes x' a variable too
///     k = 0.5          a constant, or any formula; one of the time t alone is a forcing
///     k = 0.5..2       drawn anew for each series
///     x(0) = -1..1     the start
///
/// One thread at a time may use them.
class Equations {
public:
    /// Throws EquationError.
    explicit Equations(const Names& lines);
    ~Equations();

    const Names& variables() const;
    const Names& forcings() const;
    /// Whether the slopes depend on the variables alone, and so are one field for all series.
    bool isOneField() const;

    /// What one series has of its own.
    struct Draw {
        std::vector<double> start;
        std::vector<double> constants;
    };
    /// Variables without a stated start get one from `low` to `high`.
    Draw draw(Random& random, double low, double high);
    /// Writes a slope for each variable, and a value for each forcing unless `forcings` is empty.
    void evaluate(const Draw& series, double time, std::span<const double> state, std::span<double> slopes,
                  std::span<double> forcings = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace odescope
