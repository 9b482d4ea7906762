#include "core/run/run.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/run/scheduler.h"
#include "core/run/training_loop.h"

#include <cmath>
#include <utility>

namespace odescope {
namespace {

using namespace std::chrono_literals;
using Clock = Scheduler::Clock;

/// No screen shows snapshots faster, and nobody reads scores faster.
constexpr auto publishInterval = 8ms;
constexpr auto scoreInterval = 80ms;
/// Training gets at least this many times as long as the scores that are only for show.
constexpr int trainingToScoring = 8;

/// The pictures and the window need a core too, unless they are seldom renewed.
int mostThreads(const Dataset& dataset) {
    return dataset.images ? availableCores() : std::clamp(availableCores() - 1, 1, 8);
}

struct Orders {
    bool playing = false;
    int singleSteps = 0;
    bool changed = false;    ///< the settings or the data
    bool unmeasured = false; ///< the latest snapshot's test score is not that of its weights
    double speed = Run::unpaced;

    /// Whether there is something to do that does not wait for the pace.
    bool urgent() const { return changed || singleSteps > 0 || (!playing && unmeasured); }
};

} // namespace

double stepsPerBeat(const Experiment& experiment) {
    const double usual = TrainingSettings().steps;
    return matchesFlow(experiment) || taskOf(experiment).runsInTime
               ? std::clamp(std::round(experiment.training.steps / usual), 1.0, 100.0)
               : 1;
}

/// What the run's owner and its worker both touch, under the mutex.
struct Run::Shared {
    std::mutex mutex;
    Orders orders;
    Experiment experiment;
    std::shared_ptr<const Dataset> dataset;
    std::stop_source interrupt;
    bool busy = false;
    bool yields = false; ///< the work under way is long, and gives way to any order
    Message problem;
    History history;
    SharedSnapshot latest;

    bool settled() const { return !busy && !orders.playing && !orders.urgent(); }
    void halt(Message why) {
        orders.playing = false;
        orders.singleSteps = 0;
        problem = std::move(why);
    }
    /// After a failure that would only happen again.
    void giveUp(const std::exception& failure) {
        halt(explain(failure));
        orders.changed = orders.unmeasured = false;
        history.cutAfter(latest->step());
        latest = withSetup(latest, experiment, dataset);
    }
};

/// All that only the scheduler's threads touch, one at a time.
class Run::Worker : public Scheduler::Client {
public:
    explicit Worker(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}

    std::optional<Clock::time_point> takeTurn(int cores) override {
        try {
            if (const std::optional<Orders> orders = takeOrders()) {
                catchUp(orders->changed);
                pool_.resize(std::min(cores, mostThreads(*dataset_)));
                obey(*orders);
            }
        } catch (const std::exception& failure) {
            loop_.reset();
            const std::lock_guard lock(shared_->mutex);
            shared_->giveUp(failure);
        }
        const std::optional<Clock::time_point> next = endTurn();
        if (!next)
            pool_.resize(1);
        return next;
    }

private:
    Clock::time_point nextStep(const Orders& orders) const {
        return lastStep_ +
               std::chrono::duration_cast<Clock::duration>(1.0s / (orders.speed * stepsPerBeat(shared_->experiment)));
    }

    std::optional<Orders> takeOrders() {
        const std::lock_guard lock(shared_->mutex);
        Orders& orders = shared_->orders;
        Orders taken = orders;
        taken.playing = orders.playing && Clock::now() >= nextStep(orders);
        if (!taken.playing && !orders.urgent())
            return std::nullopt;
        if (taken.playing)
            lastStep_ = std::max(nextStep(orders), Clock::now() - 20ms);
        taken.unmeasured = !orders.playing && orders.singleSteps == 0;
        orders.unmeasured = !taken.unmeasured;
        orders.changed = false;
        orders.singleSteps = std::max(0, orders.singleSteps - 1);
        if (shared_->interrupt.stop_requested())
            shared_->interrupt = {};
        stop_ = shared_->interrupt.get_token();
        shared_->busy = true;
        return taken;
    }

    std::optional<Clock::time_point> endTurn() {
        const std::lock_guard lock(shared_->mutex);
        shared_->busy = shared_->yields = false;
        const Orders& orders = shared_->orders;
        if (orders.urgent())
            return Clock::now();
        // Without data a playing run rests, and so learns from the first stroke of the brush.
        return orders.playing && shared_->dataset->size() > 0 ? std::optional(nextStep(orders)) : std::nullopt;
    }

    /// Encoding the data can take a second and much memory, so the trainer is built here and not by the run's owner.
    void catchUp(bool changed) {
        if (loop_ && !changed)
            return;
        std::unique_lock lock(shared_->mutex);
        const SharedSnapshot start = withSetup(shared_->latest, shared_->experiment, shared_->dataset);
        const bool solvesOtherwise = shared_->latest->model.experiment.solver != start->model.experiment.solver;
        lock.unlock();
        if (!loop_) {
            loop_.emplace(start->model, *start->dataset, pool_, start->optimizer, start->seconds);
            batch_ = start->batch;
            test_ = start->test;
        } else {
            trainer().setExperiment(start->model.experiment);
            if (dataset_ != start->dataset)
                trainer().setData(std::make_shared<TrainingData>(trainer().model(), *start->dataset));
        }
        dataset_ = start->dataset;
        if (dataset_->size() == 0)
            test_ = batch_ = {};
        // The new solver may take for ever, and meanwhile nothing of the old one must pass for it.
        if (solvesOtherwise) {
            test_ = {};
            publish(true);
        }
    }

    void obey(const Orders& orders) {
        if ((orders.playing || orders.singleSteps > 0) && !trainer().data().split.train.empty())
            step(orders);
        if (orders.unmeasured)
            measure();
        if (orders.changed || orders.unmeasured)
            publish(true);
    }

    void step(const Orders& orders) {
        const auto [row, failure] = loop_->advance(stop_);
        bool wanted = false;
        if (row) {
            batch_ = row->batch;
            const std::lock_guard lock(shared_->mutex);
            shared_->history.add(*row);
            wanted = shared_->history.wants(row->step);
            shared_->orders.playing &= !loop_->atEnd();
        }
        if (failure) {
            fail(*failure);
            return;
        }
        // Between the tests of the curves, a paced run has time to keep the scores on screen fresh.
        const bool hasTime = orders.speed != unpaced || trainer().data().split.test.empty();
        if (!std::isnan(row->test.loss))
            test_ = row->test;
        else if (orders.playing && hasTime && Clock::now() >= nextScore_)
            score(watchedRows());
        if (wanted || Clock::now() - lastPublished_ >= publishInterval)
            publish(wanted);
    }

    std::span<const int> watchedRows() {
        const Split& watched = trainer().data().watched;
        return watched.test.empty() ? watched.train : watched.test;
    }

    /// False if it failed or was interrupted.
    bool score(std::span<const int> rows) {
        const auto start = Clock::now();
        const Report report = trainer().evaluate(rows, stop_);
        nextScore_ =
            Clock::now() + std::max<Clock::duration>(scoreInterval, trainingToScoring * (Clock::now() - start));
        if (report.failure != SolveStatus::Cancelled)
            test_ = report.failure ? Score{} : report.score;
        if (report.failure)
            fail(*report.failure);
        return !report.failure;
    }

    /// Scores the weights at which the run comes to rest: at the end of training, on all held-out rows.
    void measure() {
        const std::vector<int>& heldOut = trainer().data().split.test;
        const bool lengthy = loop_->atEnd() && heldOut.size() > watchedRows().size();
        if (lengthy) {
            publish(true);
            const std::lock_guard lock(shared_->mutex);
            shared_->yields = true;
            if (shared_->orders.playing || shared_->orders.urgent())
                shared_->interrupt.request_stop();
        }
        if (!score(lengthy ? heldOut : watchedRows()) || heldOut.empty())
            return;
        const std::lock_guard lock(shared_->mutex);
        if (Metrics& metrics = shared_->history.metrics; !metrics.empty())
            metrics.back().test = test_;
    }

    void fail(SolveStatus status) {
        if (status == SolveStatus::Cancelled)
            return;
        {
            const std::lock_guard lock(shared_->mutex);
            shared_->history.cutAfter(trainer().steps());
        }
        publish(true);
        const std::lock_guard lock(shared_->mutex);
        shared_->halt(explainDivergence(status, trainer().steps()));
    }

    void publish(bool keep) {
        const TrainingData& data = trainer().data();
        auto snapshot = std::make_shared<const Snapshot>(
            Snapshot{trainer().model(), trainer().optimizer(), dataset_, loop_->seconds(), batch_, test_, data.baseline,
                     data.split.test.empty() && !data.split.train.empty(), data.split.caveat});
        lastPublished_ = Clock::now();
        const std::lock_guard lock(shared_->mutex);
        if (keep)
            shared_->history.add(snapshot);
        shared_->latest = std::move(snapshot);
    }

    Trainer& trainer() { return loop_->trainer(); }

    ThreadPool pool_{1};
    std::shared_ptr<Shared> shared_;
    std::shared_ptr<const Dataset> dataset_;
    std::optional<TrainingLoop> loop_;
    Score batch_;
    Score test_;
    std::stop_token stop_;
    Clock::time_point lastStep_;
    Clock::time_point lastPublished_;
    Clock::time_point nextScore_;
};

template <class Edit>
void Run::order(const Edit& edit) {
    std::unique_lock lock(shared_->mutex);
    Orders& orders = shared_->orders;
    edit(orders);
    if (!orders.playing && !orders.urgent())
        return;
    if (shared_->yields)
        shared_->interrupt.request_stop();
    lock.unlock();
    try {
        scheduler_.wake(worker_);
    } catch (const JobError& failure) {
        lock.lock();
        shared_->giveUp(failure);
    }
}

Run::Run(RunState state, Scheduler& scheduler)
    : scheduler_(scheduler), shared_(std::make_shared<Shared>()), worker_(std::make_shared<Worker>(shared_)) {
    shared_->latest = state.history.snapshots.back();
    shared_->experiment = shared_->latest->model.experiment;
    shared_->dataset = shared_->latest->dataset;
    shared_->history = std::move(state.history);
    shared_->problem = std::move(state.problem);
    order([&](Orders& orders) { orders.unmeasured = !state.measured; });
}

Run::~Run() {
    const std::lock_guard lock(shared_->mutex);
    shared_->orders = {};
    shared_->interrupt.request_stop();
}

void Run::play() {
    order([&](Orders& orders) {
        orders.playing = true;
        shared_->problem = {};
    });
}

void Run::pause() {
    order([&](Orders& orders) {
        // A slow step is dropped, not waited for. It changes nothing until it is complete.
        if (std::exchange(orders.playing, false))
            shared_->interrupt.request_stop();
    });
}

void Run::stepOnce() {
    order([&](Orders& orders) {
        orders.playing = false;
        ++orders.singleSteps;
        shared_->problem = {};
    });
}

void Run::setSpeed(double stepsPerSecond) {
    order([&](Orders& orders) { orders.speed = stepsPerSecond; });
}

void Run::change(const Experiment& experiment, std::shared_ptr<const Dataset> dataset) {
    order([&](Orders& orders) {
        // The solve under way may be the very thing that the user is trying to get away from.
        if (experiment.solver != shared_->experiment.solver)
            shared_->interrupt.request_stop();
        shared_->experiment = experiment;
        shared_->dataset = std::move(dataset);
        orders.changed = true;
        shared_->problem = {};
    });
}

Run::Status Run::status() const {
    const std::lock_guard lock(shared_->mutex);
    return {shared_->latest, shared_->orders.playing, shared_->settled(), shared_->problem};
}

RunState Run::state() const {
    const std::lock_guard lock(shared_->mutex);
    RunState state{shared_->history, shared_->settled(), shared_->problem};
    state.history.cutAfter(shared_->latest->step());
    state.history.add(withSetup(shared_->latest, shared_->experiment, shared_->dataset));
    return state;
}

Metrics Run::metrics() const {
    const std::lock_guard lock(shared_->mutex);
    return shared_->history.metrics;
}

SharedSnapshot Run::snapshotAt(int step) const {
    const std::lock_guard lock(shared_->mutex);
    return step >= shared_->latest->step() ? shared_->latest : shared_->history.at(step);
}

} // namespace odescope
