#pragma once

#include "core/config/refusal.h"
#include "core/data/encoding.h"
#include "core/tasks/running_term.h"

#include <limits>

namespace odescope {

/// What a task takes from the columns of its data that are not inputs.
enum class TargetUse {
    Inferred,        ///< whatever they seem to be; the data then decides the task
    Classes,         ///< one column of labels, with at least two classes
    Numbers,         ///< one or more numeric targets
    OptionalClasses, ///< a column of labels if there is one; they are part of the question, and are not predicted
    None
};

/// What code outside this folder may ask of a task.
struct TaskProperties {
    std::string_view name; ///< in files and on the command line
    Message label;
    Message verb; ///< a shorter label, for a button
    Message help;
    TargetUse target = TargetUse::Inferred;
    /// The last state is scored by a Gaussian, and not by a readout. The model gives one output, a log-density, and
    /// data control feeds its field the class in place of the input.
    bool hasBase = false;
    /// The outputs follow `data.curve` along the depth. The inputs are then never standardized.
    bool followsCurve = false;
    bool takesImages = false;
    /// The loss is never negative, and so suits a logarithmic axis.
    bool lossIsPositive = true;
    /// The loss means something only for the flow itself, so that coarse steps could make it as low as they like.
    bool lossNeedsTrueFlow = false;
    /// The data is series, and depth is their time. The outputs are the variables, and are scored at every row.
    bool runsInTime = false;

    /// The outputs are logits, and there is an accuracy.
    bool predictsClass() const { return target == TargetUse::Classes; }
    /// The outputs are the targets in the model's units.
    bool predictsNumbers() const { return target == TargetUse::Numbers; }
    bool predictsAnswers() const { return predictsClass() || predictsNumbers(); }
};

/// One sample's entries in a run of rows.
struct Lane {
    Lanes* rows;
    int lane;
    float& operator[](int row) const { return rows[row][lane]; }
};

/// One sample at a depth at which it is scored. All of it is borrowed for the call.
struct Observation {
    const Experiment& experiment;
    const Encoding& encoding;
    double depth;
    Lane state;
    Lane outputs; ///< h_y(z); there are none under a base
    /// The task's running term, integrated up to here; 0 if it has none.
    float integral;
    std::optional<int> label;
    double balance;                 ///< of its class; see Samples
    std::span<const float> targets; ///< in the model's units; empty if the sample has none. NaN is a gap in a series.
};

/// Where a loss puts `weight` times its gradient. All are zero when it is called.
struct Cotangents {
    double weight;
    /// Differentiate what training descends: targets are in the model's units, so that their scale does not matter, and
    /// `training.loss` and `training.class_weights` apply.
    bool forTraining;
    Lane state;
    Lane outputs;
    float integral = 0;
    float depth = 0;
};

/// What the best constant guess from the training rows scores on other rows. NaN stands for what does not apply.
struct Baseline {
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();

    double loss = none;
    double accuracy = none;
    /// What a model must pass to be better by more than the luck of so many rows. A task sets one of the two.
    double lossToBeat = none;
    double balancedAccuracyToBeat = none;

    /// For a squared error. By luck alone, a guess that knows nothing explains up to about 4 / n of the variance of n
    /// values.
    static Baseline ofSquares(double loss, double values) {
        return {.loss = loss, .lossToBeat = loss * (1 - std::min(0.25, 4 / values))};
    }
};

/// All that is particular to one task. Each has one constant instance, in a file of its own, which any thread may use.
class TaskLogic : public TaskProperties {
public:
    explicit TaskLogic(TaskProperties properties) : TaskProperties(std::move(properties)) {}
    virtual ~TaskLogic() = default;

    /// Whether `task=auto` means this task for such data. The first of allTasks() that agrees is taken.
    virtual bool suits(const Dataset& dataset, const DataSettings& settings) const = 0;
    /// `model.outputs` for the data. Throws InputError if the data lacks what the task needs.
    virtual int outputsFor(const Dataset& dataset, const DataSettings& settings) const = 0;
    /// Why the settings have no meaning for this task, if they have none. Sizes that are still 0 are not judged.
    virtual std::optional<Refusal> refusalOf(const Experiment& /*experiment*/) const { return std::nullopt; }
    /// What the solver integrates beside the state; null if nothing.
    virtual const RunningTerm* runningTerm() const { return nullptr; }
    /// The sample's loss in the user's units, or NaN if it lacks its answer. It also fills `cotangents`.
    virtual double loss(const Observation& sample, Cotangents& cotangents) const = 0;

    /// Of a guess that is fitted on the rows `fitted` and scored on `scored`. Neither is empty.
    virtual Baseline baseline(const Samples& /*samples*/, const Encoding& /*encoding*/, std::span<const int> /*fitted*/,
                              std::span<const int> /*scored*/) const {
        return {};
    }
    /// What the user should know before trusting a model of this data; empty if nothing.
    virtual Message cautionAbout(const Dataset& /*dataset*/) const { return {}; }

    /// How many numbers a solve reports for each sample.
    virtual int reportedValues(const ModelSettings& model) const { return model.outputs; }
    /// Writes them, given the sample's loss.
    virtual void report(const Observation& sample, double loss, std::span<float> values) const;
    /// The class that reported values stand for, from which the accuracy is counted.
    virtual std::optional<int> guess(std::span<const float> /*values*/) const { return std::nullopt; }
    /// The one number of a sample by which two solves of it are compared.
    virtual double headline(std::span<const float> values, int /*label*/) const { return values[0]; }
    /// How far a mean loss may move under an exact solve, for the fit still to be that of the flow.
    virtual double lossTolerance(double loss, const Encoding& encoding) const;
};

/// For Task::Auto, a logic without properties, which throws InputError if it is asked for sizes or a loss.
const TaskLogic& logicOf(Task task);
inline const TaskLogic& taskOf(const Experiment& experiment) {
    return logicOf(experiment.task);
}
/// In the order of the enumeration, without Task::Auto.
const std::vector<Task>& allTasks();
/// The experiment's own task, or for `auto` the one that suits the data.
Task taskFor(const Dataset& dataset, const Experiment& experiment);
/// Whether it is a density that is trained by flow matching.
inline bool matchesFlow(const Experiment& experiment) {
    return taskOf(experiment).hasBase && experiment.training.objective == DensityObjective::FlowMatching;
}

/// Whether the task has been decided, as that of every model has.
bool hasTask(const Experiment& experiment);

/// The rows that follow z in the solver's state. They integrate a running term, under error control like z.
struct RunningRows {
    std::optional<int> ofTask; ///< both count from the end of z
    std::optional<int> kinetic;
    int count = 0;
};

RunningRows runningRowsOf(const Experiment& experiment, bool withTaskTerm = true);

} // namespace odescope
