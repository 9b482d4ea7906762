#include "core/ode/solver_settings.h"

namespace odescope {

Message describe(SolveStatus status) {
    switch (status) {
    case SolveStatus::Done:
        return Message("The solve reached its end.");
    case SolveStatus::NotFinite:
        return Message("A value stopped being finite.");
    case SolveStatus::StepTooSmall:
        return Message("The solver's step shrank to nothing, as it does where a solution blows up.");
    case SolveStatus::TooManySteps:
        return Message("The solver needed more than solver.max_steps steps, as it does when the field is very stiff.");
    case SolveStatus::TapeFull:
        return Message("The solver took more steps than backprop has memory for.");
    case SolveStatus::AdjointDrifted:
        return Message(
            "The adjoint's backward solve drifted off the forward path (backprop does not have this problem).");
    case SolveStatus::Cancelled:
        return Message("The solve was cancelled.");
    }
    return {};
}

} // namespace odescope
