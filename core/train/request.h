#pragma once

#include "core/base/grid.h"
#include "core/ode/path_recorder.h"

#include <optional>

namespace odescope {

/// Which gradient a solve also computes. `training.gradient` chooses between backprop and the adjoint.
enum class Gradient {
    None,
    OfLoss, ///< of the mean of Outcome::losses plus Outcome::penalties
    /// Of the loss with regression targets in the model's units, so that their scale does not matter to training,
    /// and shaped by `training.loss` and `training.class_weights`.
    ForTraining
};

/// How much of each row's result is kept. Each includes the ones before it.
enum class Keep {
    Scores,  ///< a few numbers for each row, whatever the size of the model
    Outputs, ///< Outcome::outputs
    States   ///< Outcome::states
};

/// What BatchSolver::solve() shall solve and keep. The default gives outputs, losses and NFE (the number of evaluations
/// of the field) for all rows. Spans and pointers are borrowed for the call, and what they hold is not checked.
struct Request {
    /// Indices into the samples, in any order. Empty means all.
    std::span<const int> rows = {};
    Gradient gradient = Gradient::None;
    /// Also fill Outcome::inputGradient. It needs a `gradient`.
    bool inputGradient = false;
    /// Keep z at these ascending depths, in Outcome::paths. They are interpolated, and do not change the steps. A depth
    /// past the end of a row's solve gets its last state. Not together with a gradient.
    std::span<const double> depths = {};
    /// Keep every attempted step, in Outcome::steps. Not together with a gradient.
    bool stepRecords = false;
    Keep keep = Keep::Outputs;
    /// Go on past the stopping depth, to here. Outputs and losses are then those of the state at this depth.
    std::optional<double> until = {};
    /// Start from these last states, and solve backwards to depth 0. Its columns are those of Outcome::states. It has
    /// one row for each of the samples, also for those that `rows` leaves out.
    const Grid<float>* backFrom = nullptr;
    /// After a stop, the rows that are not finished have the status `Cancelled`.
    std::stop_token stop = {};
    /// Keep whole paths in Outcome::trails, with a point at least this often in depth. Not together with a gradient.
    std::optional<double> trailSpacing = {};
    /// Leave out the task's running term, which for a density is most of the work. Outputs and losses then mean
    /// nothing.
    bool statesOnly = false;
    /// Begin at this depth, with the first state that the inputs give.
    double from = 0;
};

/// The results of a solve. Apart from `gradient`, vectors have one entry, and grids one row, for each requested row, in
/// the order of the request. What was not asked for is empty. Only rows whose status is `Done` have meaningful results.
struct Outcome {
    /// Logits, values in the model's units, or the log-density in the user's. NaN where the solve failed. It has
    /// Architecture::reportedValues() columns. `model.encoding.targets.decode()` takes a regression's values to the
    /// user's units.
    Grid<float> outputs;
    /// The task's own loss, in the user's units. NaN for rows without their label or target, and where the solve
    /// failed. Those of series are weighted by their cells, so that their mean is that over all cells.
    std::vector<double> losses;
    /// `training.kinetic` times the integral of ‖f‖². Empty without that penalty.
    std::vector<double> penalties;
    /// The most likely class, where the outputs are logits and the solve did not fail; otherwise −1.
    std::vector<int> guesses;
    std::vector<int> nfe;         ///< evaluations of the field, with those of rejected steps
    std::vector<int> backwardNfe; ///< those of the adjoint's backward solve; 0 without one
    std::vector<SolveStatus> status;
    std::vector<double> stops; ///< S(x), the depth at which each row stops
    /// z where the solve ended, in Architecture::stateValues() columns. That of an image is [channel][y][x].
    Grid<float> states;
    /// z at each of Request::depths, as [depth][value of the state].
    Grid<float> paths;
    std::vector<std::vector<StepRecord>> steps;
    std::vector<Trail> trails;
    /// For series, the outputs and the states at every row of every stretch, as far as Request::keep has them. A
    /// stretch's rows begin at its entry of `firstRows`. They are NaN from where its solve failed.
    Grid<float> rowOutputs;
    Grid<float> rowStates;
    std::vector<int> firstRows;
    /// Of the mean loss over all requested rows, laid out as Model::weights. It is meaningless if any solve failed.
    std::vector<float> gradient;
    /// Of the same mean loss, by each row's inputs in the model's units.
    Grid<float> inputGradient;

    int size() const { return count(status); }
    /// The status of the first row that did not finish; none if all did.
    std::optional<SolveStatus> failure() const {
        const auto found = std::ranges::find_if(status, [](SolveStatus s) { return s != SolveStatus::Done; });
        return found == status.end() ? std::nullopt : std::optional(*found);
    }
};

} // namespace odescope
