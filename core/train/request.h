#pragma once

#include "core/base/grid.h"
#include "core/ode/path_recorder.h"

#include <optional>

namespace odescope {

enum class Gradient {
    None,
    OfLoss,
    /// Of the loss with regression targets in the model's units, so that their scale does not matter to training.
    OfScaledLoss
};

/// How much of each row's result is kept. Each includes the ones before it.
enum class Keep {
    Scores,  ///< a few numbers for each row, whatever the size of the model
    Outputs, ///< Outcome::outputs
    States   ///< Outcome::states
};

/// What to solve, and what to keep beside outputs, losses and NFE.
struct Request {
    std::span<const int> rows = {}; ///< none means all
    Gradient gradient = Gradient::None;
    bool inputGradient = false;
    /// Keep z at these ascending depths. Not together with a gradient.
    std::span<const double> depths = {};
    bool stepRecords = false;
    Keep keep = Keep::Outputs;
    /// Go on past the stopping depth, to here.
    std::optional<double> until = {};
    /// Start from these last states, and solve backwards to depth 0.
    const Grid<float>* backFrom = nullptr;
    std::stop_token stop = {};
};

/// One entry for each requested row, in the order of the request.
struct Outcome {
    /// Logits, values in the model's units, or the log-density in the user's. NaN where the solve failed.
    Grid<float> outputs;
    /// In the user's units. NaN for rows without their label or target.
    std::vector<double> losses;
    /// The most likely class, where the outputs are logits and the solve did not fail; otherwise −1.
    std::vector<int> guesses;
    std::vector<int> nfe;
    std::vector<int> backwardNfe;
    std::vector<SolveStatus> status;
    std::vector<double> stops; ///< S(x)
    Grid<float> states;        ///< z where the solve ended
    Grid<float> paths;         ///< z at each requested depth in turn
    std::vector<std::vector<StepRecord>> steps;
    std::vector<float> gradient; ///< of the mean loss; meaningless if any solve failed
    Grid<float> inputGradient;

    int size() const { return count(status); }
    /// The status of the first row that did not finish.
    std::optional<SolveStatus> failure() const {
        const auto found = std::ranges::find_if(status, [](SolveStatus s) { return s != SolveStatus::Done; });
        return found == status.end() ? std::nullopt : std::optional(*found);
    }
};

} // namespace odescope
