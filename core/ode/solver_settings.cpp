#include "core/ode/solver_settings.h"

namespace odescope {

std::string_view describe(SolveStatus status) {
    switch (status) {
    case SolveStatus::Done:
        return "the solve reached its end";
    case SolveStatus::NotFinite:
        return "a value stopped being finite";
    case SolveStatus::StepTooSmall:
        return "the solver's step shrank to nothing, as it does where a solution blows up";
    case SolveStatus::TooManySteps:
        return "the solver needed more than solver.max_steps steps, as it does when the field is very stiff";
    case SolveStatus::TapeFull:
        return "the solver took more steps than backprop has memory for";
    case SolveStatus::AdjointDrifted:
        return "the adjoint's backward solve drifted off the forward path (backprop does not have this problem)";
    case SolveStatus::Cancelled:
        return "the solve was cancelled";
    }
    return {};
}

} // namespace odescope
