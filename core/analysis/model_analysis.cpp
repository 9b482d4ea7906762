#include "core/analysis/model_analysis.h"

#include "core/analysis/analysis_cache.h"
#include "core/analysis/sampling.h"
#include "core/base/random.h"
#include "core/model/split.h"

#include <numeric>

namespace odescope {
namespace {

constexpr int mostDots = 2000;
constexpr int mostPaths = 400;
constexpr int mostSamplePaths = 700;
constexpr int framesPerSpan = 40;
constexpr int trackedSpans = 3;
constexpr int mostPathValues = 24'000;

/// Multiply-adds in one solve of a usual toy model.
constexpr double usualCost = 1e5;
constexpr int mostImages = 300;
constexpr size_t imagesAtOnce = 16;
constexpr int imageFrames = 16;
/// Multiply-adds in one evaluation of a usual convolutional field.
constexpr double usualImageCost = 5e6;

/// About `most` of the rows, by a rule that does not depend on later rows, and the last `newest`.
std::vector<int> thinned(int rows, int most, int newest) {
    std::vector<int> kept;
    const double share = std::min(1.0, static_cast<double>(most) / std::max(rows, 1));
    for (int row = 0; row < rows; ++row)
        if (share == 1 || row >= rows - newest || Random(row).uniform() < share)
            kept.push_back(row);
    return kept;
}

/// The rows of some series on each side of the split, and of the newest, which may be under the pen.
std::vector<int> rowsOfSomeSeries(const Timeline& timeline, const Split& split) {
    constexpr int mostTrained = 24;
    constexpr int mostHeldOut = 7;
    std::array<std::vector<int>, 2> sides;
    for (int series = 0; series < timeline.size(); ++series)
        sides[std::ranges::binary_search(split.test, timeline.starts[series]) ? 1 : 0].push_back(series);
    std::vector<int> rows;
    for (int series = 0; series < timeline.size(); ++series) {
        const auto isAmongFirst = [&](const std::vector<int>& side, int most) {
            return std::ranges::binary_search(std::span(side).first(std::min(most, count(side))), series);
        };
        if (isAmongFirst(sides[0], mostTrained) || isAmongFirst(sides[1], mostHeldOut) || series + 1 == timeline.size())
            for (int row = timeline.starts[series]; row < timeline.starts[series + 1]; ++row)
                rows.push_back(row);
    }
    return rows;
}

int rowsForSize(int wanted, const Architecture& architecture) {
    return std::clamp(static_cast<int>(2e4 * wanted / architecture.parameterCount), 64, wanted);
}

} // namespace

ModelAnalysis::ModelAnalysis(std::shared_ptr<AnalysisResults> results, BatchSolver& solver, std::stop_token stop)
    : results_(std::move(results)), model_(results_->model.get()), dataset_(results_->dataset.get()), solver_(solver),
      field_(*model_) {
    setStop(std::move(stop));
    rows_ = &results_->rows->get(progress_.stop(), [&] { return chooseRows(); });
    shown_ = model_->encoding.encode(dataset_->pick(rows_->shown));
}

void ModelAnalysis::setStop(std::stop_token stop) {
    field_.progress = progress_ = Progress(std::move(stop));
}

const std::vector<bool>& ModelAnalysis::heldOut() const {
    return rows_->heldOut;
}

bool ModelAnalysis::holdsRowsOut() const {
    return rows_->holdsRowsOut;
}

RowChoice ModelAnalysis::chooseRows() const {
    const ModelSplit split = splitOf(*model_, *dataset_, progress_);
    RowChoice rows{.scored = split.test.empty() ? split.train : split.test, .holdsRowsOut = !split.test.empty()};
    const Architecture& architecture = field_.architecture();
    if (settings().takesImages()) {
        const double cost = static_cast<double>(architecture.field.net->parameterCount()) * settings().pixels();
        rows.shown =
            evenSample(rows.scored, static_cast<int>(mostImages * std::clamp(usualImageCost / cost, 0.1, 1.0)));
        // Files are often sorted by class, and a gallery shows only the first few.
        Random(0).shuffle(rows.shown);
        rows.followed = rows.shown;
    } else if (dataset_->isSeries()) {
        rows.shown = rowsOfSomeSeries(dataset_->timeline, split);
    } else {
        const int most = rowsForSize(mostDots, architecture);
        rows.shown = thinned(dataset_->size(), most, most / 10);
        progress_.check();
        rows.followed =
            thinned(dataset_->size(), rowsForSize(task().followsCurve ? mostPaths / 5 : mostPaths, architecture), 0);
    }
    for (const int row : rows.shown)
        rows.heldOut.push_back(std::ranges::binary_search(split.test, row));
    return rows;
}

const Outcome& ModelAnalysis::solve(const Samples& samples, Request request, const SolverSettings* solver) {
    request.stop = progress_.stop();
    std::optional<Model> changed;
    if (solver) {
        changed = *model_;
        changed->experiment.solver = *solver;
    }
    const Outcome& outcome = solver_.solve(changed ? *changed : *model_, samples, request);
    progress_.check();
    return outcome;
}

const Outcome& ModelAnalysis::shownOutcome() {
    // Images are dear, and are solved once for all views, unless the depths of their paths depend on the result.
    if (settings().takesImages() && !settings().adaptiveDepth())
        return paths().outcome;
    return results_->shownOutcome.get(progress_.stop(), [&] { return solve(shown_); });
}

int ModelAnalysis::affordable(int wanted) {
    const double usualNfe = results_->usualNfe.get(progress_.stop(), [&] {
        std::vector<int> rows(std::min(laneCount, shown_.size()));
        std::iota(rows.begin(), rows.end(), 0);
        const std::vector<int>& nfe = solve(shown_, {.rows = rows}).nfe;
        return nfe.empty() ? 50 : std::accumulate(nfe.begin(), nfe.end(), 1.0) / count(nfe);
    });
    const Part& field = field_.architecture().field;
    const bool mixesPerLane =
        settings().variance.kind == VarianceKind::Galerkin && model_->experiment.solver.adaptive();
    const double cost =
        usualNfe * (mixesPerLane ? field.size() : field.net->parameterCount()) * (1 + field.net->tangents());
    return static_cast<int>(wanted * std::clamp(usualCost / cost, 0.04, 1.0));
}

double ModelAnalysis::extent() {
    if (shown_.record && shown_.size() > 0)
        return std::max(std::ranges::max(shown_.record->depths), 0.0);
    double deepest = settings().depth.span;
    if (settings().adaptiveDepth() && shown_.size() > 0)
        deepest = std::ranges::max(shownOutcome().stops);
    return task().followsCurve ? std::max(deepest, trackedSpans * settings().depth.span) : deepest;
}

std::vector<double> ModelAnalysis::depthsUpTo(double reach) const {
    // The field moves about as far in each unit of depth, however long the span is.
    const double spans = std::max(task().followsCurve ? trackedSpans : 1.0, std::ceil(reach - 1e-9));
    const int mostFrames = std::max(trackedSpans * framesPerSpan, mostPathValues / settings().stateSize());
    const int frames =
        settings().takesImages() ? imageFrames : static_cast<int>(std::min<double>(framesPerSpan * spans, mostFrames));
    std::vector<double> depths;
    for (int frame = 0; frame <= frames; ++frame)
        depths.push_back(reach * frame / frames);
    return depths;
}

Paths ModelAnalysis::follow(Samples samples, bool stepRecords) {
    Paths paths{.samples = std::move(samples), .overruns = task().followsCurve};
    // The probe may stop deeper than any row. extent() can solve too, so it must be done first.
    double reach = extent();
    if (stepRecords && settings().adaptiveDepth())
        reach = std::max(reach, solve(paths.samples).stops[0]);
    paths.depths = depthsUpTo(reach);
    paths.outcome = solve(paths.samples, {.depths = paths.depths,
                                          .keep = Keep::States,
                                          .until = paths.overruns ? std::optional(reach) : std::nullopt,
                                          .statesOnly = task().hasBase});
    // NFE and steps are those of the true solve, without the part beyond the span.
    if (stepRecords) {
        const Outcome& plain = solve(paths.samples, {.stepRecords = true});
        paths.outcome.steps = plain.steps;
        paths.outcome.nfe = plain.nfe;
        paths.outcome.outputs = plain.outputs;
    }
    return paths;
}

const Paths& ModelAnalysis::paths() {
    return results_->paths.get(progress_.stop(), [&] {
        return settings().takesImages() ? followImages()
               : shown_.record          ? follow({shown_.inputs})
                                        : follow(model_->encoding.encode(dataset_->pick(rows_->followed)));
    });
}

const SeriesPaths& ModelAnalysis::seriesPaths(bool whole) {
    const auto follow = [&](bool toTheEnd) -> const SeriesPaths& {
        return results_->seriesPaths[toTheEnd ? 1 : 0].get(
            progress_.stop(), [&] { return followSeries(solver_, *model_, shown_, toTheEnd, progress_); });
    };
    const SeriesPaths& quick = follow(false);
    return whole && quick.cut ? follow(true) : quick;
}

Trail ModelAnalysis::launched(const std::optional<Probe>& probe) {
    const int inputs = settings().inputs;
    std::vector<float> start(inputs, 0.5F);
    if (probe && count(probe->input) >= inputs) {
        start.assign(probe->input.begin(), probe->input.end());
        for (int c = 0; c < inputs; ++c)
            start[c] = static_cast<float>(model_->encoding.inputs.encode(c, probe->input[c]));
    } else if (shown_.size() > 0) {
        std::ranges::copy(shown_.inputs.row(0), start.begin());
    }
    return launch(solver_, *model_, shown_, start, progress_);
}

Grid<float> ModelAnalysis::visitedStates(bool whole) {
    Grid<float> states(0, settings().stateSize());
    if (!task().runsInTime) {
        for (int row = 0; row < paths().size(); ++row)
            for (int frame = 0; frame < count(paths().depths); frame += 4)
                states.append(paths().state(row, frame));
        return states;
    }
    for (const Trail& trail : seriesPaths(whole).fits)
        for (int point = 0; point < trail.states.rows(); ++point)
            states.append(trail.states.row(point));
    if (settings().output.kind == OutputKind::Identity && settings().stateSize() == settings().inputs)
        for (int row = 0; shown_.size() > 0 && row < shown_.record->filled.rows(); ++row)
            states.append(shown_.record->filled.row(row));
    return states;
}

/// A few at a time, since their whole states at all depths would not fit in memory.
Paths ModelAnalysis::followImages() {
    Paths all{shown_, depthsUpTo(extent())};
    all.outcome.states.assign(0, settings().stateSize() * poolCells);
    for (size_t first = 0; first < rows_->followed.size(); first += imagesAtOnce) {
        const auto rows =
            std::span(rows_->followed).subspan(first, std::min(imagesAtOnce, rows_->followed.size() - first));
        appendPooled(all.outcome,
                     solve(model_->encoding.encode(dataset_->pick(rows)), {.depths = all.depths, .keep = Keep::States}),
                     settings().imageShape());
    }
    return all;
}

const Paths& ModelAnalysis::grid() {
    return results_->grid.get(progress_.stop(), [&] { return follow(gridSamples()); });
}

Samples ModelAnalysis::gridSamples() const {
    Samples samples;
    if (settings().inputs == 2 && shown_.size() > 0) {
        Box box{{shown_.inputs(0, 0), shown_.inputs(0, 1)}, {shown_.inputs(0, 0), shown_.inputs(0, 1)}};
        for (int i = 0; i < 2 * shown_.size(); ++i) {
            box.low[i % 2] = std::min<double>(box.low[i % 2], shown_.inputs.values()[i]);
            box.high[i % 2] = std::max<double>(box.high[i % 2], shown_.inputs.values()[i]);
        }
        // Every point of a line keeps its whole state at all depths.
        const int gridLines = settings().stateSize() > 1000 ? 3 : 9;
        for (int line = 0; line < 2 * gridLines; ++line)
            for (int i = 0; i < gridPoints; ++i) {
                const double across = (line % gridLines) / (gridLines - 1.0);
                const double along = i / (gridPoints - 1.0);
                const Point at = line < gridLines ? box.at(across, along) : box.at(along, across);
                samples.inputs.append(std::array{static_cast<float>(at[0]), static_cast<float>(at[1])});
            }
    }
    return samples;
}

/// In a table of many columns, the row nearest to their means, so that the slice through it is a typical one.
int ModelAnalysis::firstProbeRow() const {
    if (settings().takesImages())
        return rows_->shown[0];
    if (settings().inputs <= 2 || shown_.size() == 0 || shown_.record)
        return 0;
    std::vector<int> rows(shown_.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows_->shown[*std::ranges::min_element(rows, {}, [&](int row) {
        const std::span<const float> inputs = shown_.inputs.row(row);
        return std::inner_product(inputs.begin(), inputs.end(), inputs.begin(), 0.0);
    })];
}

Dataset ModelAnalysis::rowOf(const std::optional<Probe>& probe) const {
    const int size = settings().inputs * settings().pixels();
    const bool placed = probe && count(probe->input) == size;
    if (!placed && dataset_->size() > 0) {
        Dataset row = dataset_->pick(std::array{firstProbeRow()});
        row.labels.resize(1);
        // The probe of a series is solved over the span, as that of any model.
        row.names.time.clear();
        for (int c = 0; shown_.record && c < size; ++c)
            row.inputs(0, c) = model_->encoding.inputs.decode(c, shown_.inputs(0, c));
        return row;
    }
    Dataset row{.names = dataset_->names, .labels = {placed ? std::min(probe->label, settings().outputs - 1) : 0}};
    row.names.time.clear();
    if (settings().takesImages()) {
        Images image{settings().imageShape(), {1, size}};
        for (int i = 0; placed && i < size; ++i)
            image.bytes(0, i) = static_cast<std::uint8_t>(std::clamp(probe->input[i], 0.0, Images::fullByte));
        row.images = std::make_shared<Images>(std::move(image));
    } else {
        row.inputs.assign(1, size);
        for (int c = 0; c < size; ++c)
            row.inputs(0, c) = placed ? probe->input[c] : model_->encoding.inputs.decode(c, 0.5);
    }
    return row;
}

const Paths& ModelAnalysis::wholeProbe(const std::optional<Probe>& probe) {
    if (!probePaths_ || probed_ != probe) {
        probePaths_ = follow(model_->encoding.encode(rowOf(probe)), true);
        probed_ = probe;
        pooledProbe_.reset();
    }
    return *probePaths_;
}

const Paths& ModelAnalysis::probe(const std::optional<Probe>& probe) {
    const Paths& whole = wholeProbe(probe);
    if (settings().takesImages() && !pooledProbe_) {
        pooledProbe_ = {whole.samples, whole.depths, {.steps = whole.outcome.steps}};
        appendPooled(pooledProbe_->outcome, whole.outcome, settings().imageShape());
    }
    return pooledProbe_ ? *pooledProbe_ : whole;
}

const Grid<int>& ModelAnalysis::confusion(int most) {
    most = std::min(most, count(rows_->scored));
    if (confusions_.contains(most))
        return confusions_[most];
    const bool ofShown = settings().takesImages() && most <= shown_.size();
    const Samples samples = ofShown ? shown_ : scoredRows(most);
    const Outcome& outcome = ofShown ? shownOutcome() : solve(samples, {.keep = Keep::Scores});
    Grid<int> counts(settings().outputs, settings().outputs);
    for (int row = 0; row < samples.size(); ++row)
        if (outcome.guesses[row] >= 0)
            ++counts(samples.labels[row], outcome.guesses[row]);
    return confusions_[most] = std::move(counts);
}

const std::vector<Axis>& ModelAnalysis::principalStateAxes() {
    return results_->stateAxes.get(progress_.stop(), [&] {
        if (settings().takesImages())
            return separatingAxes(paths().outcome.states, paths().samples.labels, 3, progress_);
        Grid<float> states(0, settings().stateSize());
        for (int row = 0; row < paths().size(); row += 1 + paths().size() / 150)
            for (const int frame : {0, count(paths().depths) / 2, count(paths().depths) - 1})
                states.append(paths().state(row, frame));
        return principalAxes(states, 3, progress_);
    });
}

Samples ModelAnalysis::drawSamples(int rows, const SolverSettings* solver) {
    Model model = *model_;
    model.experiment.solver = solver ? *solver : model.experiment.solver;
    return odescope::drawSamples(solver_, model, {rows, static_cast<std::uint64_t>(model.experiment.seed)}, progress_);
}

const Paths& ModelAnalysis::samplePaths() {
    return results_->samplePaths.get(
        progress_.stop(), [&] { return follow(drawSamples(rowsForSize(mostSamplePaths, field_.architecture()))); });
}

Samples ModelAnalysis::scoredRows(int most) const {
    return model_->encoding.encode(dataset_->pick(evenSample(rows_->scored, most)));
}

} // namespace odescope
