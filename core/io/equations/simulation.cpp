#include "core/io/equations/simulation.h"

#include "core/config/limits.h"
#include "core/data/encoding.h"
#include "core/io/equations/equations.h"
#include "core/ode/tile_solver.h"

#include <fmt/format.h>

#include <numeric>

namespace odescope {
namespace {

/// Where variables start if nothing is said. If a solution blows up from the first, they may be amounts.
constexpr std::array<std::pair<double, double>, 2> usualStarts{{{-2, 2}, {0.1, 1.5}}};

/// One series in each lane.
class TypedSystem : public System {
public:
    TypedSystem(Equations& equations, std::span<const Equations::Draw> draws)
        : equations_(equations), draws_(draws), state_(equations.variables().size()), slopes_(state_.size()) {}

    int stateRows() const override { return count(state_); }
    int frameRows() const override { return 0; }

    void slope(const Place& place, const Lanes* state, Lanes* slope, Lanes* /*frame*/) override {
        zeroRows(slope, stateRows());
        for (int l = 0; l < count(draws_); ++l) {
            for (int d = 0; d < stateRows(); ++d)
                state_[d] = state[d][l];
            equations_.evaluate(draws_[l], since[l] + place.depth[l], state_, slopes_);
            for (int d = 0; d < stateRows(); ++d)
                slope[d][l] = static_cast<float>(slopes_[d]);
        }
    }

    /// Depth counts from the last row, since floats could not tell the late times of a long series apart.
    Depths since{};

private:
    Equations& equations_;
    std::span<const Equations::Draw> draws_;
    std::vector<double> state_;
    std::vector<double> slopes_;
};

void addTimes(Timeline& timeline, const DataSettings& settings, Random& random) {
    const int rows = settings.samplesOrDefault();
    std::vector<double> times(rows);
    for (int row = 1; row < rows; ++row)
        times[row] = times[row - 1] + (settings.overTime.irregular ? 0.2 - std::log(1 - random.uniform()) : 1);
    for (const double time : times)
        timeline.times.push_back(time * settings.overTime.duration / times.back());
    timeline.close(std::to_string(timeline.size() + 1));
}

/// Solves the series from `first` on, one for each draw. Returns why that failed, if it did.
Message solveTile(Equations& equations, std::span<const Equations::Draw> draws, int first, Dataset& dataset,
                  const Progress& progress) {
    Timeline& timeline = dataset.timeline;
    TypedSystem system(equations, draws);
    TileSolver solver;
    solver.reset(system, {.rtol = 1e-6, .atol = 1e-8, .maxSteps = 20'000});
    zeroRows(solver.state(), system.stateRows());
    for (int l = 0; l < count(draws); ++l)
        for (int d = 0; d < system.stateRows(); ++d)
            solver.state()[d][l] = static_cast<float>(draws[l].start[d]);

    std::vector<double> slopes(system.stateRows());
    const int rows = timeline.starts[1];
    for (int i = 0; i < rows; ++i) {
        progress.reach(i, rows);
        Piece piece{.steps = 1};
        for (int l = 0; i > 0 && l < count(draws); ++l) {
            const int row = timeline.starts[first + l] + i;
            system.since[l] = timeline.times[row - 1];
            piece.to[l] = timeline.times[row] - system.since[l];
        }
        solver.solve(piece, progress.stop());
        progress.check();
        for (int l = 0; l < count(draws); ++l) {
            const int row = timeline.starts[first + l] + i;
            for (int d = 0; d < system.stateRows(); ++d)
                dataset.inputs(row, d) = solver.state()[d][l];
            equations.evaluate(draws[l], timeline.times[row], dataset.inputs.row(row), slopes,
                               timeline.forcings.row(row));
            const bool finite =
                std::ranges::all_of(timeline.forcings.row(row), [](double value) { return std::abs(value) < 1e30; });
            if (const SolveStatus status = finite ? solver.status()[l] : SolveStatus::NotFinite;
                status != SolveStatus::Done)
                return Message("The solution from ({:.100}) does not reach t = {:.3g}.",
                               fmt::format("{:.3g}", fmt::join(draws[l].start, ", ")), timeline.times[row])
                    .then(describe(status));
        }
    }
    return {};
}

Message solveAll(Equations& equations, std::pair<double, double> starts, std::int64_t seed, Dataset& dataset,
                 const Progress& progress) {
    const int all = dataset.timeline.size();
    for (int first = 0; first < all; first += laneCount) {
        std::vector<Equations::Draw> draws;
        for (int series = first; series < std::min(all, first + laneCount); ++series) {
            Random random(seed, Stream::Data, 1 + series);
            draws.push_back(equations.draw(random, starts.first, starts.second));
        }
        if (Message failure = solveTile(equations, draws, first, dataset,
                                        progress.part(1.0 * first / all, 1.0 * (first + count(draws)) / all));
            !failure.empty())
            return failure;
    }
    return {};
}

/// Keeps the variables that are seen, and adds their noise.
void observe(Dataset& dataset, const DataSettings& settings, Random& random) {
    const Names all = dataset.names.inputs;
    if (!settings.inputs.empty())
        dataset.names.inputs = settings.inputs;
    std::vector<int> rows(dataset.size());
    std::iota(rows.begin(), rows.end(), 0);
    const Scaling spread = Scaling::fit(dataset.inputs, rows);
    Grid<double> seen(dataset.size(), count(dataset.names.inputs));
    for (int c = 0; c < seen.columns(); ++c) {
        const auto column = static_cast<int>(std::ranges::find(all, dataset.names.inputs[c]) - all.begin());
        if (column == count(all) || std::ranges::count(dataset.names.inputs, all[column]) > 1)
            throw InputError("data.inputs names \"{:.60}\", but may name each of these once: {:.300}.",
                             dataset.names.inputs[c], fmt::to_string(fmt::join(all, ", ")));
        for (const int row : rows)
            seen(row, c) =
                dataset.inputs(row, column) + settings.noiseOrDefault() * spread.scale[column] * random.normal();
    }
    dataset.inputs = std::move(seen);
}

} // namespace

Dataset simulate(const DataSettings& settings, std::int64_t seed, const Progress& progress) {
    if (settings.overTime.equations.empty())
        throw InputError("The generator equations needs data.equations, such as [\"x' = y\", \"y' = -x\"].");
    Equations equations(settings.overTime.equations);
    const std::int64_t rows = std::int64_t{settings.samplesOrDefault()} * settings.overTime.count;
    if (settings.samplesOrDefault() < 2)
        throw InputError("data.samples must be at least 2, since it counts the rows of each series.");
    if (rows > limits::rows || rows * count(equations.variables()) > limits::tableValues)
        throw InputError("{} series of {} rows are past the limit of {} rows and {} values.", settings.overTime.count,
                         settings.samplesOrDefault(), limits::rows, limits::tableValues);

    Dataset dataset{
        {.inputs = equations.variables(), .time = "t", .series = "series", .forcings = equations.forcings()}};
    Random random(seed);
    while (dataset.timeline.size() < settings.overTime.count)
        addTimes(dataset.timeline, settings, random);
    dataset.inputs.assign(static_cast<int>(rows), count(dataset.names.inputs));
    dataset.timeline.forcings.assign(static_cast<int>(rows), count(dataset.names.forcings));

    Message failure;
    for (const auto& starts : usualStarts)
        if (failure = solveAll(equations, starts, seed, dataset, progress); failure.empty())
            break;
    if (!failure.empty())
        throw InputError(failure.then(Message("Give other starts, as in x(0) = 0..1, or a shorter data.duration.")));
    observe(dataset, settings, random);
    return dataset;
}

} // namespace odescope
