#include "ui/document/setup.h"

#include "core/base/errors.h"
#include "core/schema/combinations.h"

#include "core/io/common/words.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/model/architecture.h"
#include "core/model/model.h"
#include "core/study/study.h"
#include "core/train/recipes.h"

#include <QCoreApplication>

namespace odescope {
namespace {

Experiment resized(Experiment experiment, const Dataset& dataset) {
    experiment.model.inputs = experiment.model.outputs = experiment.model.forcings = 0;
    experiment.model.imageSize.clear();
    experiment.model.field.kind = dataset.images ? FieldKind::Conv : FieldKind::Mlp;
    return fittedTo(dataset, experiment);
}

bool choosesObjective(const Setting& setting) {
    return setting.key == "task" || setting.key == "training.objective";
}

/// Throws if the edit has no meaning for this data.
Experiment edited(const Setup& setup, const Setting& setting, const SettingValue& value) {
    Experiment experiment = setup.experiment;
    setting.set(experiment, value);
    if (choosesObjective(setting)) {
        if (setting.key == "task")
            experiment.training.objective = DensityObjective::Likelihood;
        if (!matchesFlow(experiment))
            experiment.training.coupling = TrainingSettings().coupling;
        else if (experiment.model.variance.kind == VarianceKind::None)
            experiment.model.variance.kind = VarianceKind::Concat;
        suitGenerator(experiment);
    }
    // The dark squares alone have no classes, so a few rows stand in for the data that will be made.
    experiment = experiment.data.darkOnly == setup.experiment.data.darkOnly
                     ? resized(experiment, *setup.dataset)
                     : resized(experiment, builtInData({.generator = experiment.data.generator,
                                                        .samples = 100,
                                                        .darkOnly = experiment.data.darkOnly},
                                                       0));
    if (const auto refusal = refusalOf(experiment))
        throw InputError(refusal->reason);
    const Architecture withinLimits(experiment);
    return experiment;
}

/// What was only chosen for the earlier data makes way for what suits the generator. The user's own values stay.
void exchangeUsualSettings(Experiment& experiment, const DataSettings& before, Generator generator) {
    const Experiment was = usualFor(before.generator);
    const Experiment next = usualFor(generator);
    for (const char* key : {"model.field.hidden", "model.augmentation.dims", "solver.rtol", "solver.atol",
                            "training.steps", "training.batch", "training.learning_rate", "training.weight_decay"})
        if (const Setting& setting = settingFor(key);
            !before.file.empty() || setting.get(experiment) == setting.get(was))
            setting.store(experiment, setting.get(next));
}

QString tr(const char* text) {
    return QCoreApplication::translate("Setup", text);
}

} // namespace

Setup fitted(Experiment experiment, std::shared_ptr<const Dataset> dataset) {
    experiment = resized(experiment, *dataset);
    for (size_t round = 0; round < schema().size(); ++round)
        if (const auto refusal = refusalOf(experiment)) {
            const Setting& setting = settingFor(refusal->key);
            setting.store(experiment, setting.get({}));
            experiment = resized(experiment, *dataset);
        }
    const Architecture withinLimits(experiment);
    return {experiment, std::move(dataset)};
}

bool remakesData(const Experiment& experiment, const Setting& setting) {
    return setting.effect == Effect::NewData ||
           ((setting.key == "seed" || choosesObjective(setting)) && !experiment.model.takesImages());
}

Setup withSetting(const Setup& setup, const Setting& setting, const SettingValue& value, const Progress& progress) {
    const Experiment experiment = edited(setup, setting, value);
    const DataSettings& data = experiment.data;
    const DataSettings& before = setup.experiment.data;
    const bool sameRows =
        choosesObjective(setting) && data.darkOnly == before.darkOnly && data.samples == before.samples;
    Setup next{experiment, setup.dataset};
    if (data.generator != Generator::None && remakesData(experiment, setting) && !sameRows)
        next = fitted(experiment, std::make_shared<Dataset>(builtInData(data, experiment.seed, progress)));
    if (choosesObjective(setting) && taskOf(experiment).hasBase)
        next.experiment = withDensitySettings(next.experiment, *next.dataset);
    return next;
}

QString objectionTo(const Setup& setup, const Setting& setting, const SettingValue& value) {
    try {
        edited(setup, setting, value);
        return {};
    } catch (const InputError& error) {
        return QString::fromStdString(inWords(error.message()));
    }
}

Experiment suitedTo(bool images, const Experiment& experiment) {
    if (images == experiment.model.takesImages() && !taskOf(experiment).runsInTime)
        return experiment;
    Experiment usual = images ? usualImageExperiment() : Experiment();
    usual.seed = experiment.seed;
    return usual;
}

Setup withGenerator(const Setup& setup, Generator generator, const Progress& progress) {
    const bool images = generator == Generator::FashionMnist;
    Experiment experiment = suitedTo(images, setup.experiment);
    const DataSettings before = experiment.data;
    experiment.description.clear();
    experiment.data = {
        .generator = generator, .samples = usualFor(generator).data.samples, .testFraction = before.testFraction};
    if (before.generator != Generator::None && !images && before.samples > experiment.data.samplesOrDefault() &&
        before.samples != usualFor(before.generator).data.samples)
        experiment.data.samples = before.samples;
    if (!images && !taskOf(experiment).hasBase)
        exchangeUsualSettings(experiment, before, generator);
    if (!images)
        suitGenerator(experiment);
    const auto dataset = std::make_shared<Dataset>(builtInData(experiment.data, experiment.seed, progress));
    if (taskOf(experiment).target != TargetUse::OptionalClasses ||
        !(dataset->hasClasses() || experiment.data.darkOnly)) {
        experiment.task = Task::Auto;
        experiment.training.objective = DensityObjective::Likelihood;
    }
    // A learned readout would do the reflection by itself, and leave nothing to see.
    if (!hasTask(experiment) && (dataset->hasClasses() != setup.dataset->hasClasses() || !dataset->hasClasses()))
        experiment.model.output.kind = dataset->hasClasses() ? OutputKind::Linear : OutputKind::Identity;
    return fitted(experiment, dataset);
}

Setup withDrawing(const Setup& setup, Dataset dataset) {
    Experiment experiment = setup.experiment;
    experiment.data.standardize = experiment.data.standardizes();
    experiment.data.generator = Generator::None;
    experiment.data.file.clear();
    experiment.data.target = experiment.data.inputs = {};
    experiment.data.reader = {};
    experiment.data.missing = MissingRule::Fill;
    experiment.data.overTime = {};
    // The steps that were chosen for many rows would only memorize a new drawing.
    if (matchesFlow(experiment) && dataset.size() == 0 &&
        experiment.training.steps == withDensitySettings(setup.experiment, *setup.dataset).training.steps)
        experiment.training.steps = withDensitySettings(experiment, dataset).training.steps;
    return fitted(experiment, std::make_shared<Dataset>(std::move(dataset)));
}

std::vector<Setup> usualFour(const Setup& setup) {
    std::vector<Setup> four;
    for (const std::string& strategy : usualFourStrategies()) {
        Experiment experiment = withStrategy(setup.experiment, strategy);
        // Channels differ so much between them that the paper compares images at one size of model.
        if (setup.dataset->images)
            matchParameters(experiment, Architecture(setup.experiment).parameterCount);
        // A strategy that has no meaning here must be refused, and not quietly fitted into a plain one.
        if (taskOf(experiment).refusalOf(experiment))
            requireMeaningful(experiment);
        four.push_back(fitted(experiment, setup.dataset));
    }
    return four;
}

bool trainsOnUnder(const Setup& a, const Setup& b) {
    return a.dataset->names == b.dataset->names && !firstDifference(a.experiment, b.experiment, Effect::NewRun);
}

SeriesSettings columnsOfSeries(const ColumnNames& names) {
    return {names.time, names.series, names.forcings};
}

void exportExperiment(const Path& path, const Setup& setup, const Progress& progress) {
    Experiment experiment = setup.experiment;
    DataSettings& data = experiment.data;
    if (data.generator == Generator::None && data.file.empty()) {
        data.standardize = data.standardizes();
        data.file = unusedBeside(path, ".csv").string();
        data.wild = WildRule::Keep;
        data.reader = {};
        data.inputs = setup.dataset->names.inputs;
        data.target = taskOf(experiment).target == TargetUse::None ? Names{} : setup.dataset->names.targets;
        data.overTime = columnsOfSeries(setup.dataset->names);
        writeAtomically(data.file, datasetCsv(*setup.dataset, progress));
    }
    writeExperiment(path, experiment);
}

QString strategyName(const Experiment& experiment) {
    const ModelSettings& model = experiment.model;
    QStringList parts;
    const bool matches = matchesFlow(experiment);
    if (matches)
        parts << (experiment.training.coupling == Coupling::Optimal ? tr("flow matching, optimal pairs")
                                                                    : tr("flow matching"));
    if (model.augmentation.kind == AugmentationKind::Zero)
        parts << tr("zero +%1").arg(model.augmentation.dims);
    if (model.augmentation.kind == AugmentationKind::InputLayer)
        parts << (model.augmentation.hidden.empty() ? tr("input layer +%1") : tr("input net +%1"))
                     .arg(model.augmentation.dims);
    if (model.order.degree > 1)
        parts << (model.order.degree == 2 ? tr("second order") : tr("order %1").arg(model.order.degree));
    if (model.variance.kind != (matches ? VarianceKind::Concat : VarianceKind::None))
        parts << std::array{tr("concat"), tr("Galerkin"), tr("stacked")}[static_cast<int>(model.variance.kind) - 1];
    if (model.dataControl)
        parts << tr("data control");
    if (model.adaptiveDepth())
        parts << tr("adaptive depth");
    QString name = parts.empty() ? tr("plain") : parts.join(QStringLiteral(", "));
    name[0] = name[0].toUpper();
    return name;
}

} // namespace odescope
