#include "core/tasks/task.h"

#include "core/base/errors.h"

#include <cmath>

namespace odescope {

const TaskLogic& classificationTask();
const TaskLogic& regressionTask();
const TaskLogic& trackingTask();
const TaskLogic& densityTask();
const TaskLogic& dynamicsTask();

namespace {

class Undecided : public TaskLogic {
public:
    Undecided()
        : TaskLogic({.name = "auto",
                     .label = Message("From the data"),
                     .help = Message(
                         "Classification for labels, regression for other targets, and dynamics for a record in time."),
                     .takesImages = true}) {}

    bool suits(const Dataset& /*dataset*/, const DataSettings& /*settings*/) const override { return false; }
    int outputsFor(const Dataset& /*dataset*/, const DataSettings& /*settings*/) const override { refuse(); }
    double loss(const Observation& /*sample*/, Cotangents& /*cotangents*/) const override { refuse(); }

private:
    [[noreturn]] static void refuse() { throw InputError("The task cannot be told from the data. Set task."); }
};

/// Null past the last task. There is no default, so a task that is missing here does not compile.
const TaskLogic* find(Task task) {
    switch (task) {
    case Task::Auto: {
        static const Undecided undecided;
        return &undecided;
    }
    case Task::Classification:
        return &classificationTask();
    case Task::Regression:
        return &regressionTask();
    case Task::Tracking:
        return &trackingTask();
    case Task::Density:
        return &densityTask();
    case Task::Dynamics:
        return &dynamicsTask();
    }
    return nullptr;
}

} // namespace

void TaskLogic::report(const Observation& sample, double /*loss*/, std::span<float> values) const {
    for (int c = 0; c < count(values); ++c)
        values[c] = sample.outputs[c];
}

double TaskLogic::lossTolerance(double loss, const Encoding& encoding) const {
    return 0.1 * std::abs(loss) + 0.01 * std::pow(encoding.targets.scaleOf(0), 2);
}

const TaskLogic& logicOf(Task task) {
    return *find(task);
}

const std::vector<Task>& allTasks() {
    static const std::vector<Task> tasks = [] {
        std::vector<Task> all;
        for (int value = 1; find(static_cast<Task>(value)); ++value)
            all.push_back(static_cast<Task>(value));
        return all;
    }();
    return tasks;
}

bool hasTask(const Experiment& experiment) {
    return experiment.task != Task::Auto;
}

Task taskFor(const Dataset& dataset, const Experiment& experiment) {
    if (!hasTask(experiment) && experiment.training.objective == DensityObjective::FlowMatching)
        return Task::Density;
    const auto suited =
        std::ranges::find_if(allTasks(), [&](Task task) { return logicOf(task).suits(dataset, experiment.data); });
    return hasTask(experiment) || suited == allTasks().end() ? experiment.task : *suited;
}

RunningRows runningRowsOf(const Experiment& experiment, bool withTaskTerm) {
    RunningRows rows;
    if (withTaskTerm && taskOf(experiment).runningTerm())
        rows.ofTask = rows.count++;
    if (experiment.training.kinetic > 0)
        rows.kinetic = rows.count++;
    return rows;
}

} // namespace odescope
