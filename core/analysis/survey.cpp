#include "core/analysis/survey.h"

#include "core/base/random.h"

#include <numeric>

namespace odescope {
namespace {

constexpr int mostDots = 2000;
constexpr int mostPaths = 400;
constexpr int framesPerSpan = 40;
constexpr int trackedSpans = 3;
constexpr int gridLines = 9;
/// Multiply-adds in one solve of a usual toy model.
constexpr double usualCost = 1e5;

/// About `most` of the rows, by a rule that does not depend on later rows, and the last `newest`.
std::vector<int> thinned(int rows, int most, int newest) {
    std::vector<int> kept;
    const double share = std::min(1.0, static_cast<double>(most) / std::max(rows, 1));
    for (int row = 0; row < rows; ++row)
        if (share == 1 || row >= rows - newest || Random(row).uniform() < share)
            kept.push_back(row);
    return kept;
}

int rowsForSize(int wanted, const Architecture& architecture) {
    return std::clamp(static_cast<int>(2e4 * wanted / architecture.parameterCount), 64, wanted);
}

} // namespace

std::span<const float> Paths::state(int row, int frame) const {
    const size_t size = outcome.states.columns();
    return outcome.paths.row(row).subspan(frame * size, size);
}

void Paths::stateAt(int row, double s, std::span<float> out) const {
    const double stop = overruns ? depths.back() : std::min(outcome.stops[row], depths.back());
    const int last = count(depths) - 1;
    const int frame = stop > 0 ? std::min(static_cast<int>(std::min(s, stop) / depths.back() * last), last - 1) : 0;
    // The frame after a stop holds the state at the stop.
    const double gap = std::min(depths[frame + 1], stop) - depths[frame];
    const auto t = static_cast<float>(gap > 0 ? std::clamp((s - depths[frame]) / gap, 0.0, 1.0) : 0);
    const std::span<const float> before = state(row, frame);
    const std::span<const float> after = state(row, frame + 1);
    for (size_t i = 0; i < out.size(); ++i)
        out[i] = before[i] + t * (after[i] - before[i]);
}

Grid<float> Paths::statesAt(double s) const {
    Grid<float> states(size(), outcome.states.columns());
    for (int row = 0; row < size(); ++row)
        stateAt(row, s, states.row(row));
    return states;
}

Survey::Survey(std::shared_ptr<const Model> model, std::shared_ptr<const Dataset> dataset, BatchSolver& solver,
               const Survey* earlier)
    : model_(std::move(model)), dataset_(std::move(dataset)), solver_(solver), field_(*model_) {
    if (earlier && earlier->dataset_ == dataset_ && earlier->model_->experiment == model_->experiment) {
        std::tie(shownRows_, pathRows_, heldOut_) =
            std::tie(earlier->shownRows_, earlier->pathRows_, earlier->heldOut_);
    } else {
        const int most = rowsForSize(mostDots, field_.architecture());
        shownRows_ = thinned(dataset_->size(), most, most / 10);
        pathRows_ =
            thinned(dataset_->size(),
                    rowsForSize(task() == Task::Tracking ? mostPaths / 5 : mostPaths, field_.architecture()), 0);
        const Split split = splitRows(*dataset_, model_->experiment.data.testFraction, model_->experiment.seed);
        for (const int row : shownRows_)
            heldOut_.push_back(std::ranges::binary_search(split.test, row));
    }
    shown_ = model_->encoding.encode(dataset_->pick(shownRows_));
}

const Outcome& Survey::solve(const Samples& samples, Request request, const SolverSettings* solver) {
    request.stop = stop_;
    std::optional<Model> changed;
    if (solver) {
        changed = *model_;
        changed->experiment.solver = *solver;
    }
    const Outcome& outcome = solver_.solve(changed ? *changed : *model_, samples, request);
    if (stop_.stop_requested())
        throw AnalysisCancelled();
    return outcome;
}

const Outcome& Survey::shownOutcome() {
    if (!shownOutcome_)
        shownOutcome_ = solve(shown_);
    return *shownOutcome_;
}

int Survey::affordable(int wanted) {
    if (!usualNfe_) {
        std::vector<int> rows(std::min(laneCount, shown_.size()));
        std::iota(rows.begin(), rows.end(), 0);
        const std::vector<int>& nfe = solve(shown_, {.rows = rows}).nfe;
        usualNfe_ = nfe.empty() ? 50 : std::accumulate(nfe.begin(), nfe.end(), 1.0) / count(nfe);
    }
    const Part& field = field_.architecture().field;
    const bool mixesPerLane =
        settings().variance.kind == VarianceKind::Galerkin && model_->experiment.solver.adaptive();
    const double cost = *usualNfe_ * (mixesPerLane ? field.size() : field.net->parameterCount()) *
                        (task() == Task::Density ? 1 + settings().inputs : 1);
    return static_cast<int>(wanted * std::clamp(usualCost / cost, 0.04, 1.0));
}

double Survey::extent() {
    double deepest = settings().depth.span;
    if (settings().adaptiveDepth() && shown_.size() > 0)
        deepest = std::ranges::max(shownOutcome().stops);
    return task() == Task::Tracking ? std::max(deepest, trackedSpans * settings().depth.span) : deepest;
}

Paths Survey::follow(Samples samples, bool stepRecords) {
    Paths paths{.samples = std::move(samples), .overruns = task() == Task::Tracking};
    const int frames = framesPerSpan * (paths.overruns ? trackedSpans : 1);
    // The probe may stop deeper than any row. extent() can solve too, so it must be done first.
    double reach = extent();
    if (stepRecords && settings().adaptiveDepth())
        reach = std::max(reach, solve(paths.samples).stops[0]);
    for (int frame = 0; frame <= frames; ++frame)
        paths.depths.push_back(reach * frame / frames);
    const Request request{.depths = paths.depths, .until = paths.overruns ? std::optional(reach) : std::nullopt};
    paths.outcome = solve(paths.samples, request);
    // NFE and steps are those of the true solve, without the part beyond the span.
    if (stepRecords) {
        const Outcome& plain = solve(paths.samples, {.stepRecords = true});
        paths.outcome.steps = plain.steps;
        paths.outcome.nfe = plain.nfe;
        paths.outcome.outputs = plain.outputs;
    }
    return paths;
}

const Paths& Survey::paths() {
    if (!paths_)
        paths_ = follow(model_->encoding.encode(dataset_->pick(pathRows_)));
    return *paths_;
}

const Paths& Survey::grid() {
    if (grid_)
        return *grid_;
    Samples samples;
    if (settings().inputs == 2 && shown_.size() > 0) {
        Box box{{shown_.inputs(0, 0), shown_.inputs(0, 1)}, {shown_.inputs(0, 0), shown_.inputs(0, 1)}};
        for (int i = 0; i < 2 * shown_.size(); ++i) {
            box.low[i % 2] = std::min<double>(box.low[i % 2], shown_.inputs.values()[i]);
            box.high[i % 2] = std::max<double>(box.high[i % 2], shown_.inputs.values()[i]);
        }
        for (int line = 0; line < 2 * gridLines; ++line)
            for (int i = 0; i < gridPoints; ++i) {
                const double across = (line % gridLines) / (gridLines - 1.0);
                const double along = i / (gridPoints - 1.0);
                const Point at = line < gridLines ? box.at(across, along) : box.at(along, across);
                samples.inputs.append(std::array{static_cast<float>(at[0]), static_cast<float>(at[1])});
            }
    }
    return *(grid_ = follow(samples));
}

const Paths& Survey::probe(const std::optional<Probe>& probe) {
    if (probePaths_ && probed_ == probe)
        return *probePaths_;
    // Until the user places it, the probe is the first row.
    Dataset row{dataset_->names, {1, settings().inputs}, {}, {0}};
    if (probe && count(probe->input) == settings().inputs) {
        std::ranges::copy(probe->input, row.inputs.values().begin());
        row.labels[0] = std::min(probe->label, settings().outputs - 1);
    } else if (dataset_->size() > 0) {
        row = dataset_->pick(std::array{0});
        row.labels.resize(1);
    } else {
        for (int c = 0; c < settings().inputs; ++c)
            row.inputs(0, c) = model_->encoding.inputs.decode(c, 0.5);
    }
    probePaths_ = follow(model_->encoding.encode(row), true);
    probed_ = probe;
    return *probePaths_;
}

const std::vector<Axis>& Survey::principalStateAxes() {
    if (stateAxes_.empty()) {
        Grid<float> states(0, settings().stateSize());
        for (int row = 0; row < paths().size(); row += 1 + paths().size() / 150)
            for (const int frame : {0, count(paths().depths) / 2, count(paths().depths) - 1})
                states.append(paths().state(row, frame));
        stateAxes_ = principalAxes(states, 3);
    }
    return stateAxes_;
}

Samples Survey::drawSamples(int rows) {
    const ModelSettings::Base& base = settings().base;
    Samples samples{{rows, settings().inputs}, {}, std::vector<int>(rows)};
    Grid<float> ends(rows, settings().inputs);
    Random random(model_->experiment.seed, Stream::Sampling);
    for (int row = 0; row < rows; ++row) {
        const int label = samples.labels[row] = row % settings().outputs;
        for (int d = 0; d < ends.columns(); ++d)
            ends(row, d) =
                static_cast<float>((base.means.empty() ? 0 : base.means[label][d]) + base.deviation * random.normal());
    }
    samples.inputs = solve(samples, {.backFrom = &ends}).states;
    return samples;
}

} // namespace odescope
