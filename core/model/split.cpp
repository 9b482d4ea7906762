#include "core/model/split.h"

#include "core/tasks/task.h"

#include <algorithm>
#include <numeric>

namespace odescope {
namespace {

using Keys = std::vector<std::uint64_t>;

/// Only what the model reads of a table counts, since its file may be read without the rest.
KeyedAnswers answersOf(const Model& model) {
    return {model.encoding.names.classes.size() > 1, taskOf(model.experiment).predictsNumbers()};
}

std::uint64_t digestOf(const Keys& keys, int rows) {
    return std::accumulate(keys.begin(), keys.begin() + rows, std::uint64_t{0}, mixedKey);
}

/// The stored means are a witness of the rows that they were taken from.
bool gaveTheScaling(const Model& model, const Dataset& dataset, std::span<const int> rows) {
    const Scaling& stored = model.encoding.inputs;
    const Scaling again = dataset.images ? Scaling::fit(*dataset.images, rows) : Scaling::fit(dataset.inputs, rows);
    for (size_t c = 0; c < stored.mean.size(); ++c)
        if (again.mean.empty() || !(std::abs(again.mean[c] - stored.mean[c]) <= 1e-9 * stored.scale[c]))
            return false;
    return true;
}

/// The rows that a holdout by place may hold out. It gives up its share if these are not the rows that it is for.
std::vector<int> heldByPlace(const Model& model, const Dataset& dataset, const Keys& keys, Holdout& holdout,
                             const Progress& progress) {
    Holdout::ByPlace& places = *holdout.byPlace;
    const Split split = splitByPlace(dataset, places.share, holdout.seed, progress);
    if (places.rows > 0 ? places.rows <= count(keys) && digestOf(keys, places.rows) == places.digest
                        : gaveTheScaling(model, dataset, split.train)) {
        places = {places.share, count(keys), digestOf(keys, count(keys))};
        return split.test;
    }
    holdout = holdout.narrowedTo(0);
    return {};
}

std::vector<int> allRowsOf(const Dataset& dataset) {
    std::vector<int> rows(dataset.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

double meanDecimals(const Grid<double>& values, int column, std::span<const int> rows) {
    constexpr int most = 8;
    double sum = 0;
    for (const int row : rows) {
        double value = values(row, column);
        for (int needed = 0; needed < most && std::abs(value - std::round(value)) > 1e-12 * std::abs(value); ++needed) {
            value *= 10;
            ++sum;
        }
    }
    return sum / count(rows);
}

Holdout::Witness witnessOf(const Dataset& dataset) {
    const std::vector<int> rows = allRowsOf(dataset);
    const Keys names = seriesKeys(dataset.timeline);
    Holdout::Witness witness{Scaling::fit(dataset.inputs, rows).mean,
                             {},
                             std::accumulate(names.begin(), names.end(), std::uint64_t{0}),
                             count(names)};

    const std::vector<int> sample = evenSample(rows, 2000);
    for (int c = 0; c < count(witness.means) && !dataset.isSeries(); ++c)
        witness.decimals.push_back(meanDecimals(dataset.inputs, c, sample));
    return witness;
}

bool isRespelt(const Holdout::Witness& stored, const Dataset& dataset) {
    if (stored.means.empty())
        return false;
    const Holdout::Witness now = witnessOf(dataset);
    const auto alike = [](double a, double b) { return std::abs(a - b) < 0.5; };
    if (std::ranges::equal(now.decimals, stored.decimals, alike) &&
        (now.series != stored.series || now.names == stored.names))
        return false;
    const std::vector<double> deviations = Scaling::fit(dataset.inputs, allRowsOf(dataset)).scale;
    for (size_t c = 0; c < std::min(stored.means.size(), now.means.size()); ++c)
        if (std::abs(now.means[c] - stored.means[c]) > 3 * deviations[c] / std::sqrt(dataset.size()))
            return false;
    return true;
}

/// Whole series, or else the end of each. A cut only ever moves to a later time.
void splitSeries(const Dataset& dataset, ModelSplit& split) {
    const Timeline& timeline = dataset.timeline;
    Holdout& holdout = split.holdout;
    const Keys keys = seriesKeys(timeline);
    for (int series = 0; series < timeline.size(); ++series) {
        const int first = timeline.starts[series];
        const int rows = timeline.starts[series + 1] - first;
        double cut = std::numeric_limits<double>::infinity();
        if (!holdout.bounds.empty()) {
            cut = holdout.holdsOut(keys[series], 0) ? -cut : cut;
        } else if (holdout.share > 0) {
            // Later rows may hold only the forcings for a forecast.
            int seen = rows;
            while (seen > 1 && std::ranges::all_of(dataset.inputs.row(first + seen - 1),
                                                   [](double value) { return std::isnan(value); }))
                --seen;
            const int trained = std::max(std::min(seen, 2), seen - static_cast<int>(std::lround(holdout.share * seen)));
            cut = timeline.times[first + trained - 1];
            double& stored = holdout.cuts.try_emplace(keys[series], cut).first->second;
            cut = stored = std::max(stored, cut);
        }
        for (int row = first; row < first + rows; ++row)
            (timeline.times[row] > cut ? split.test : split.train).push_back(row);
    }
}

Message seriesCaveat(const Model& model, const ModelSplit& split) {
    const ModelSettings& settings = model.experiment.model;
    if (split.holdout.share > 0 && split.test.empty())
        return Message("No rows are held out: the series are too short, or the model has trained on all their times.");
    if (!split.holdout.bounds.empty() && settings.stateSize() > settings.inputs)
        return Message("The held-out series are solved from their first rows, which may not tell their hidden state. A "
                       "forecast estimates it from many rows, and can be much better.");
    return {};
}

Message caveatFor(const Holdout& holdout, double wanted) {
    if (holdout.share >= wanted)
        return {};
    if (holdout.share > 0)
        return Message("Only {:.3g} % of the rows are held out, since the model may have trained on the others.",
                       100 * holdout.share);
    if (holdout.byPlace && holdout.byPlace->share > 0)
        return Message("No rows are held out: this model knows its split only by the rows' places, and they have "
                       "changed. For a held-out figure, use its unchanged data or train a new model.");
    return Message(
        "No rows are held out, since the model may have trained on all. For a held-out figure, train a new model.");
}

} // namespace

ModelSplit splitOf(const Model& model, const Dataset& dataset, const Progress& progress) {
    const double wanted = model.experiment.data.testFraction;
    ModelSplit split{{}, model.encoding.holdout.narrowedTo(wanted)};
    if (dataset.testRows > 0 || dataset.size() == 0)
        return {splitByPlace(dataset, 0, 0, progress), model.encoding.holdout};

    Holdout& holdout = split.holdout;
    const KeyedAnswers answers = answersOf(model);
    if (holdout.share > 0 && !model.experiment.data.file.empty() && isRespelt(holdout.witness, dataset))
        return {{allRowsOf(dataset), {}},
                holdout.narrowedTo(0),
                Message("No rows are held out: this seems to be the model's own data with other digits or names, so it "
                        "cannot tell what it has trained on.")};
    if (dataset.isSeries()) {
        splitSeries(dataset, split);
        split.caveat = holdout.share < wanted ? caveatFor(holdout, wanted) : seriesCaveat(model, split);
        return split;
    }
    int copies = holdout.witness.copies;
    const Keys keys = holdout.share > 0 ? rowKeys(dataset, answers, copies, progress) : Keys();
    const std::vector<int> placed = holdout.share > 0 && holdout.byPlace
                                        ? heldByPlace(model, dataset, keys, holdout, progress)
                                        : std::vector<int>();
    for (int row = 0; row < dataset.size(); ++row) {
        const bool held =
            holdout.share > 0 && (!holdout.byPlace || std::ranges::binary_search(placed, row)) &&
            holdout.holdsOut(keys[row], answers.labels && !dataset.labels.empty() ? dataset.labels[row] : 0);
        (held ? split.test : split.train).push_back(row);
    }
    split.caveat = caveatFor(holdout, wanted);
    return split;
}

SeriesSplit seriesSplitOf(const Samples& whole, const Split& rows) {
    SeriesSplit split{{.record = whole.record}, {}};
    for (const Stretch& series : whole.stretches) {
        const auto trained = static_cast<int>(std::ranges::upper_bound(rows.train, series.last()) -
                                              std::ranges::lower_bound(rows.train, series.first));
        if (trained > 0) {
            split.sides.train.push_back(split.samples.size());
            split.samples.add({series.first, trained}, series.first);
        }
        const Stretch tested{.first = series.first, .rows = series.rows, .scoredFrom = std::max(trained, 1)};
        if (scoredCells(*whole.record, tested) > 0) {
            split.sides.test.push_back(split.samples.size());
            split.samples.add(tested, series.first);
        }
    }
    return split;
}

std::vector<Stretch> SeriesSplit::trained() const {
    std::vector<Stretch> stretches;
    for (const int sample : sides.train)
        stretches.push_back(samples.stretches[sample]);
    return stretches;
}

Holdout freshHoldout(const Model& model, const Dataset& dataset) {
    const double share = model.experiment.data.testFraction;
    const KeyedAnswers answers = answersOf(model);
    if (share == 0 || dataset.testRows > 0)
        return {model.experiment.seed, share};
    constexpr int fewestWhole = 5;
    const int series = dataset.timeline.size();
    if (dataset.isSeries() && (series < fewestWhole || share * series < 0.5))
        return {model.experiment.seed, share};
    int copies = 0;
    const Keys keys = dataset.isSeries() ? seriesKeys(dataset.timeline) : rowKeys(dataset, answers, copies);
    Holdout holdout = Holdout::fit(keys, answers.labels ? std::span(dataset.labels) : std::span<const int>(), share,
                                   model.experiment.seed);
    if (!model.experiment.data.file.empty()) {
        holdout.witness = witnessOf(dataset);
        holdout.witness.copies = copies;
    }
    return holdout;
}

Holdout pinnedHoldout(const Model& model, const Dataset& dataset) {
    Holdout holdout = model.encoding.holdout;
    int copies = 0;
    if (std::optional<Holdout::ByPlace>& places = holdout.byPlace; places && places->rows == 0 && dataset.testRows == 0)
        places = {places->share, dataset.size(), digestOf(rowKeys(dataset, answersOf(model), copies), dataset.size())};
    return holdout;
}

} // namespace odescope
