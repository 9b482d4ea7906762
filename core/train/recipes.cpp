#include "core/train/recipes.h"

#include "core/data/crossing.h"
#include "core/model/architecture.h"
#include "core/model/split.h"
#include "core/schema/setting.h"
#include "core/train/decay_trials.h"

#include <cmath>

namespace odescope {
namespace {

/// Proposes values, which count only for the settings that the source does not name.
class Proposal {
public:
    Proposal(const Source& source, const Dataset& dataset)
        : experiment(fittedTo(dataset, source.experiment)), source_(source) {}

    bool isOpen(std::string_view key) const { return !source_.named.contains(key); }
    bool strategyIsOpen() const {
        return std::ranges::all_of(strategyKeys, [&](std::string_view key) { return isOpen(key); });
    }

    void offer(std::string_view key, const SettingValue& value) {
        if (isOpen(key))
            settingFor(key).set(experiment, value);
    }

    Experiment experiment;

private:
    const Source& source_;
};

void proposeForTable(Proposal& proposal, const Dataset& table, const Progress& progress) {
    if (proposal.strategyIsOpen()) {
        proposal.offer("model.augmentation.kind", "zero");
        proposal.offer("model.augmentation.dims", std::int64_t{8});
    }
    proposal.offer("model.field.hidden", Widths{64, 64});
    proposal.offer("solver.rtol", 1e-3);
    proposal.offer("solver.atol", 1e-3);

    // A few seconds' worth: fewer steps for a wide table, and more for a long one.
    constexpr double usualParameters = 8000;
    const double forWidth = std::clamp(usualParameters / Architecture(proposal.experiment).parameterCount, 0.25, 1.0);
    const double forLength = std::clamp(std::sqrt(table.size() / 5000.0), 1.0, 4.0);
    proposal.offer("training.steps", std::int64_t{100} * std::lround(24 * forWidth * forLength));
    if (table.size() > 20'000)
        proposal.offer("training.batch", std::int64_t{256});

    if (proposal.isOpen("training.weight_decay"))
        proposal.experiment.training.weightDecay =
            decayByTrials(createModel(proposal.experiment, table), table, progress);
}

void proposeForDensity(Proposal& proposal, const Dataset& dataset) {
    const Experiment& experiment = proposal.experiment;
    const bool matches = matchesFlow(experiment);
    const int inputs = experiment.model.inputs;
    if (experiment.model.variance.kind == VarianceKind::None)
        proposal.offer("model.depth_variance.kind", "concat");
    const int width = std::max(64, 4 * inputs);
    proposal.offer("model.field.hidden", matches ? Widths(3, width) : Widths{64, 64});
    proposal.offer("model.field.activation", matches ? "silu" : "tanh");
    proposal.offer("training.batch", std::int64_t{matches ? 256 : 128});
    proposal.offer("training.learning_rate", matches ? 0.02 : TrainingSettings().learningRate);
    // A little decay keeps the field tame beyond the noise that training sees.
    proposal.offer("training.weight_decay", matches ? 5e-7 : TrainingSettings().weightDecay);
    for (const char* key : {"solver.rtol", "solver.atol"})
        proposal.offer(key, matches ? 1e-3 : SolverSettings().rtol);

    // More steps than the rows can bear only teach the rows themselves. A drawing may still grow.
    const bool drawn = experiment.data.generator == Generator::None && experiment.data.file.empty();
    const double rows = drawn ? 1000 : dataset.size();
    const double plane = 2.0 / std::max(inputs, 2);
    // Optimal pairs cost more, and their targets scatter less.
    const double mostSteps = experiment.training.coupling == Coupling::Optimal ? 45'000 : 100'000;
    const double steps = matches ? std::clamp(10 * rows * plane * plane, 1000.0, mostSteps)
                                 : std::clamp(std::min(3 * rows, 3000.0) * plane, 600.0, 3000.0);
    proposal.offer("training.steps", std::int64_t{100} * std::lround(steps / 100));
}

void proposeForSeries(Proposal& proposal, const Dataset& dataset) {
    proposal.offer("model.output.kind", "identity");
    proposal.offer("model.order.learned_start", true);
    proposal.offer("solver.rtol", 1e-3);
    proposal.offer("solver.atol", 1e-3);
    // Two tiles of windows keep two cores busy, but a short record does not have so many.
    const bool isLong = dataset.size() > 500;
    proposal.offer("training.steps", std::int64_t{isLong ? 2500 : 1400});
    proposal.offer("training.batch", std::int64_t{isLong ? 64 : 32});
    if (dataset.size() == 0)
        return;

    const Model model = createModel(proposal.experiment, dataset);
    const SeriesSplit split = seriesSplitOf(model.encoding.encode(dataset), splitOf(model, dataset));
    const Record& record = *split.samples.record;
    // Weights that vary with depth are laid over the span.
    proposal.offer("model.depth.span",
                   std::clamp(std::ceil(std::ranges::max(record.depths)), 1.0, settingFor("model.depth.span").maximum));
    if (proposal.isOpen("model.augmentation.kind") && crossesItself(record, split.trained()))
        proposal.offer("model.order.degree", std::int64_t{2});
}

} // namespace

Experiment withUsualSettings(const Source& source, const Dataset& dataset, const Progress& progress) {
    Proposal proposal(source, dataset);
    if (source.isBareTable && taskOf(proposal.experiment).predictsAnswers())
        proposeForTable(proposal, dataset, progress);
    if (dataset.isSeries())
        proposeForSeries(proposal, dataset);
    // Whoever describes a model for the likelihood gets the documented defaults for the rest of it.
    const bool describesModel =
        std::ranges::any_of(source.named, [](std::string_view key) { return key.starts_with("model."); });
    if (matchesFlow(proposal.experiment) ||
        (taskOf(proposal.experiment).hasBase && (source.isBareTable || !describesModel)))
        proposeForDensity(proposal, dataset);
    return proposal.experiment;
}

Experiment withDensitySettings(const Experiment& experiment, const Dataset& dataset, const SettingKeys& named) {
    const Source source{experiment, {}, false, named};
    Proposal proposal(source, dataset);
    proposeForDensity(proposal, dataset);
    return proposal.experiment;
}

void suitGenerator(Experiment& experiment, const SettingKeys& named) {
    DataSettings& data = experiment.data;
    if (!hasTask(experiment) && experiment.training.objective == DensityObjective::FlowMatching)
        experiment.task = taskFor({}, experiment);
    const ModelSettings& model = experiment.model;
    if (!named.contains("data.dark_only"))
        data.darkOnly = data.generator == Generator::Checkerboard && taskOf(experiment).hasBase && !model.dataControl &&
                        model.base.means.empty();
    constexpr int rowsToMatch = 20'000;
    if (!named.contains("data.samples") && matchesFlow(experiment) && data.generator != Generator::None)
        data.samples = std::max(data.samplesOrDefault(), rowsToMatch);
}

Experiment usualFor(Generator generator) {
    Experiment usual;
    if (generator == Generator::Checkerboard) {
        usual.model.field.hidden = {48, 48};
        usual.solver.rtol = usual.solver.atol = 1e-3;
        usual.training.steps = 2000;
        usual.training.batch = 256;
        usual.data.samples = 3000;
    }
    return usual;
}

} // namespace odescope
