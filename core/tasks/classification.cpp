#include "core/base/errors.h"
#include "core/tasks/logits.h"
#include "core/tasks/task.h"

namespace odescope {
namespace {

/// Softmax cross-entropy, with one output for each class.
class Classification : public TaskLogic {
public:
    Classification()
        : TaskLogic({.name = "classification",
                     .label = Message("Classification"),
                     .verb = Message("Classify"),
                     .help = Message("Tell classes apart."),
                     .target = TargetUse::Classes,
                     .takesImages = true}) {}

    bool suits(const Dataset& dataset, const DataSettings& /*settings*/) const override { return dataset.hasClasses(); }

    int outputsFor(const Dataset& dataset, const DataSettings& /*settings*/) const override {
        if (!dataset.hasClasses())
            throw InputError("Classification needs data with class labels.");
        return count(dataset.names.classes);
    }

    std::optional<Refusal> refusalOf(const Experiment& experiment) const override {
        if (experiment.model.outputs == 1)
            return Refusal{"model.outputs", Message("Classification needs at least two classes.")};
        return std::nullopt;
    }

    double loss(const Observation& sample, Cotangents& cotangents) const override {
        if (!sample.label)
            return std::nan("");
        const int classes = sample.experiment.model.outputs;
        const int label = *sample.label;
        const Lane logits = sample.outputs;
        const Lane bar = cotangents.outputs;
        float top = logits[0];
        for (int c = 1; c < classes; ++c)
            top = std::max(top, logits[c]);
        double others = 0;
        for (int c = 0; c < classes; ++c) {
            bar[c] = logits[c] == top ? 1 : std::exp(logits[c] - top);
            others += c == label ? 0 : bar[c];
        }
        const double sum = others + bar[label];
        const bool balances =
            cotangents.forTraining && sample.experiment.training.classWeights == ClassWeights::Balanced;
        const double weight = cotangents.weight * (balances ? sample.balance : 1);
        for (int c = 0; c < classes; ++c)
            bar[c] = static_cast<float>(weight * (c == label ? -others : bar[c]) / sum);
        return std::log(sum) + (top - logits[label]);
    }

    Baseline baseline(const Samples& samples, const Encoding& encoding, std::span<const int> fitted,
                      std::span<const int> scored) const override {
        const std::vector<int> known = countClasses(samples.labels, fitted, count(encoding.names.classes));
        const std::vector<int> met = countClasses(samples.labels, scored, count(known));
        Baseline constant{0, 1.0 * met[std::ranges::max_element(known) - known.begin()] / count(scored)};
        const double chance = 1.0 / (count(met) - static_cast<int>(std::ranges::count(met, 0)));
        double variance = 0;
        for (int c = 0; c < count(met); ++c) {
            // A class that training never met counts as half a row, or its loss would be infinite.
            constant.loss -= met[c] * std::log(std::max<double>(known[c], 0.5) / count(fitted)) / count(scored);
            variance += met[c] > 0 ? chance * chance * chance * (1 - chance) / met[c] : 0;
        }
        // Two standard errors above guessing, but within reach however few the rows are.
        if (chance < 1)
            constant.balancedAccuracyToBeat = chance + std::min(2 * std::sqrt(variance), 0.5 * (1 - chance));
        return constant;
    }

    std::optional<int> guess(std::span<const float> values) const override { return mostLikely(values); }
    double headline(std::span<const float> values, int label) const override { return probabilityOf(values, label); }
};

} // namespace

const TaskLogic& classificationTask() {
    static const Classification task;
    return task;
}

} // namespace odescope
