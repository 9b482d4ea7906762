#include "core/train/shooting.h"

#include "core/base/random.h"
#include "core/train/state_estimate.h"

#include <cmath>

namespace odescope {
namespace {

/// The intervals in a window at the start of training and at its end. Most steps are spent on short ones.
constexpr double shortest = 3;
constexpr double longest = 104;
/// A long series is thinned until its rows are this far apart, in paces.
constexpr double finestInterval = 0.1;
/// A start is estimated from its first rows alone. With all of them, it would soak up the errors of the field.
constexpr int estimatedRows = 6;
/// Where the variables are the whole state, a row's noise teaches the field to lead back to the path. Above this share
/// of their deviation, it would teach it to forget.
constexpr double usefulNoise = 0.08;
/// In the second half of training, one window in so many opens its series.
constexpr int openingEvery = 8;
/// The hidden start of more series than this cannot be told from their first rows.
constexpr int mostMemorized = 4;

/// Where a window's first state comes from.
enum class Start { Entrance, Row, Estimate };

class Shooting : public Objective {
public:
    explicit Shooting(BatchSolver& solver) : solver_(solver), estimator_(solver) {}

    Descent descentOn(const Model& model, const TrainingData& data, std::span<const int> series, int step,
                      const std::stop_token& stop) override {
        const int steps = std::max(model.experiment.training.steps, 1);
        Random random(model.experiment.seed, Stream::Windows, step);
        const auto descend = [&](double progress) {
            drawWindows(model, data, series, progress, random);
            findStarts(model, stop);
            const Outcome* outcome = nullptr;
            const Report report =
                solveAndScore(solver_, model, windows_,
                              {.gradient = Gradient::ForTraining, .keep = Keep::Scores, .stop = stop}, &outcome);
            return Descent{report, outcome->gradient};
        };
        const Descent descent = descend(1.0 * (step % steps) / steps);
        // A long window of a chaotic record may overflow, though the weights are sound. Short ones then take its place.
        const bool overflowed =
            descent.report.failure
                ? descent.report.failure == SolveStatus::NotFinite
                : !std::ranges::all_of(descent.gradient, [](float value) { return std::isfinite(value); });
        return overflowed ? descend(0) : descent;
    }

private:
    static bool hidesState(const ModelSettings& model) {
        return model.stateSize() > model.inputs || model.output.kind != OutputKind::Identity ||
               model.augmentation.kind == AugmentationKind::InputLayer;
    }

    /// A window may hang over either end of its series, and is then cut, so that the ends are met often enough.
    static Stretch windowOf(const Stretch& series, const Tempo& tempo, int intervals, std::optional<double> place) {
        const auto stride = static_cast<int>(
            std::clamp(finestInterval * tempo.pace / tempo.interval, 1.0, std::max(1.0, series.rows / longest)));
        const int last = series.rows - 1;
        const auto reach = static_cast<int>(std::min<std::int64_t>(std::int64_t{intervals} * stride, last));
        const int first = place ? std::clamp(static_cast<int>(*place * (series.rows + 0.5 * reach) - 0.75 * reach), 0,
                                             last - (reach + 1) / 2)
                                : 0;
        return {series.first + first, 1 + std::min(reach, last - first) / stride, stride, 0, first == 0};
    }

    static Start startOf(const ModelSettings& model, const TrainingData& data, int window, bool opens, bool late) {
        const bool learnsStart = model.augmentation.kind == AugmentationKind::InputLayer ||
                                 (model.order.degree > 1 && model.order.learnedStart);
        if (hidesState(model))
            return opens && (!learnsStart || count(data.split.train) <= mostMemorized) ? Start::Entrance
                                                                                       : Start::Estimate;
        if (opens)
            return window % (4 * openingEvery) == 0 ? Start::Entrance : Start::Estimate;
        const bool noisy =
            !std::ranges::equal(data.tempo.noise, data.tempo.deviation,
                                [](double noise, double deviation) { return noise <= usefulNoise * deviation; });
        return late && noisy && window % 2 == 1 ? Start::Estimate : Start::Row;
    }

    /// They are spread evenly over all rows of the series.
    void drawWindows(const Model& model, const TrainingData& data, std::span<const int> series, double progress,
                     Random& random) {
        const ModelSettings& settings = model.experiment.model;
        const double first = hidesState(settings) ? 2 * shortest : shortest;
        const auto intervals = static_cast<int>(first * std::pow(longest / first, std::pow(progress, 3)));
        const bool late = progress >= 0.5;
        const auto rowsOf = [&](int sample) { return data.samples.stretches[sample].rows; };
        double rows = 0;
        for (const int sample : series)
            rows += rowsOf(sample);

        windows_.clearFor(data.samples);
        starts_.clear();
        const int windows = model.experiment.training.batch;
        auto sample = series.begin();
        double passed = 0;
        for (int window = 0; window < windows; ++window) {
            const double place = (window + random.uniform()) / windows * rows;
            while (sample + 1 != series.end() && place >= passed + rowsOf(*sample))
                passed += rowsOf(*sample++);
            const bool opens = late && window % openingEvery == 0 && windows >= openingEvery;
            const Stretch& whole = data.samples.stretches[opens ? series[random.below(count(series))] : *sample];
            windows_.add(windowOf(whole, data.tempo, intervals,
                                  opens ? std::nullopt : std::optional((place - passed) / whole.rows)),
                         whole.first);
            starts_.push_back(startOf(settings, data, window, opens, late));
        }
    }

    void findStarts(const Model& model, const std::stop_token& stop) {
        estimator_.guess(model, windows_, stop);
        estimated_.clear();
        for (int window = 0; window < windows_.size(); ++window) {
            if (starts_[window] == Start::Entrance)
                windows_.starts(window, 0) = std::nanf("");
            if (starts_[window] == Start::Estimate)
                estimated_.push_back(window);
        }
        estimator_.refine(model, windows_, estimated_, {estimatedRows, hidesState(model.experiment.model) ? 1 : 0.3},
                          stop);
    }

    BatchSolver& solver_;
    StateEstimator estimator_;
    Samples windows_;
    std::vector<Start> starts_;
    std::vector<int> estimated_;
};

} // namespace

std::unique_ptr<Objective> shootingObjective(BatchSolver& solver) {
    return std::make_unique<Shooting>(solver);
}

} // namespace odescope
