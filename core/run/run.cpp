#include "core/run/run.h"

#include "core/base/thread_pool.h"
#include "core/run/training_job.h"

#include <utility>

namespace odescope {
namespace {

using namespace std::chrono_literals;

/// No screen shows snapshots faster.
constexpr auto publishInterval = 8ms;
constexpr int stepsBetweenTests = 5;
/// Training gets at least this many times as long as testing.
constexpr int trainingToTesting = 8;

History historyFrom(const Model& model, std::shared_ptr<const Dataset> dataset) {
    History history;
    history.add(std::make_shared<const Snapshot>(Snapshot{model, {}, std::move(dataset), 0, {}, {}}));
    return history;
}

} // namespace

/// All that only the run's thread touches.
class Run::Worker {
public:
    Worker(Run& run, const Snapshot& start, int threads)
        : run_(run), pool_(threads), dataset_(start.dataset),
          trainer_(start.model, std::make_shared<TrainingData>(start.model, *dataset_), pool_, start.optimizer),
          seconds_(start.seconds), batch_(start.batch), test_(start.test) {}

    void serve(const std::stop_token& closing) {
        const std::stop_callback interrupt(closing,
                                           [&] { run_.order([&](Orders&) { run_.interrupt_.request_stop(); }); });
        while (const std::optional<Orders> orders = awaitOrders(closing)) {
            try {
                obey(*orders);
            } catch (const std::exception& error) {
                halt(error.what());
            }
        }
    }

private:
    std::optional<Orders> awaitOrders(const std::stop_token& closing) {
        std::unique_lock lock(run_.mutex_);
        run_.busy_ = run_.yields_ = false;
        Orders& orders = run_.orders_;
        const auto urgent = [&] {
            return orders.change || orders.singleSteps > 0 || (!orders.playing && orders.unmeasured);
        };
        const auto due = [&] { return lastStep_ + std::chrono::duration_cast<Clock::duration>(1.0s / orders.speed); };
        while (!closing.stop_requested() && !urgent() && !(orders.playing && Clock::now() >= due())) {
            const auto changed = [&, before = std::pair(orders.playing, orders.speed)] {
                return urgent() || before != std::pair(orders.playing, orders.speed);
            };
            if (orders.playing)
                run_.wake_.wait_until(lock, closing, due(), changed);
            else
                run_.wake_.wait(lock, closing, changed);
        }
        if (closing.stop_requested())
            return std::nullopt;

        Orders taken = orders;
        taken.playing = orders.playing && Clock::now() >= due();
        if (taken.playing)
            lastStep_ = std::max(due(), Clock::now() - 20ms);
        taken.unmeasured = !orders.playing && orders.singleSteps == 0;
        orders.unmeasured = !taken.unmeasured;
        orders.change.reset();
        orders.singleSteps = std::max(0, orders.singleSteps - 1);
        if (run_.interrupt_.stop_requested())
            run_.interrupt_ = {};
        stop_ = run_.interrupt_.get_token();
        run_.busy_ = true;
        return taken;
    }

    void obey(const Orders& orders) {
        if (orders.change) {
            trainer_.setExperiment(orders.change->experiment);
            if (dataset_ != orders.change->dataset) {
                dataset_ = orders.change->dataset;
                trainer_.setData(std::make_shared<TrainingData>(trainer_.model(), *dataset_));
                if (dataset_->size() == 0)
                    test_ = batch_ = {};
            }
        }
        const bool steps = orders.playing || orders.singleSteps > 0;
        // Without data a playing run waits, so that it learns from the first stroke of the brush.
        if (steps && trainer_.data().split.train.empty()) {
            std::this_thread::sleep_for(publishInterval);
        } else if (steps) {
            step();
        }
        if (const int every = trainer_.model().experiment.training.steps; orders.unmeasured)
            measure(trainer_.steps() > 0 && every > 0 && trainer_.steps() % every == 0);
        if (orders.change || orders.unmeasured)
            publish(true);
    }

    void step() {
        const auto [row, failure] = timedStep(trainer_, seconds_, stop_);
        if (failure) {
            fail(*failure);
            return;
        }
        seconds_ = row.seconds;
        batch_ = row.batch;
        const int every = trainer_.model().experiment.training.steps;
        bool wanted = false;
        {
            const std::lock_guard lock(run_.mutex_);
            run_.history_.add(row);
            wanted = run_.history_.wants(row.step);
            if (every > 0 && row.step % every == 0)
                run_.orders_.playing = false;
        }
        const bool cheap = count(trainer_.data().split.test) <= 4 * trainer_.model().experiment.training.batch;
        if (row.step % stepsBetweenTests == 0 &&
            ((cheap && !trainer_.data().split.test.empty()) || Clock::now() >= nextTest_))
            measure(false);
        if (wanted || Clock::now() - lastPublished_ >= publishInterval)
            publish(wanted);
    }

    /// Scores the watched rows, or at the `end` of training all that are held out.
    void measure(bool end) {
        const Split& split = trainer_.data().split;
        const Split& watched = trainer_.data().watched;
        const bool lengthy = end && split.test.size() > watched.test.size();
        const auto start = Clock::now();
        if (lengthy) {
            publish(true);
            run_.order([&](Orders&) { run_.yields_ = true; });
        }
        const Report report = trainer_.evaluate(split.test.empty() ? watched.train
                                                : lengthy          ? split.test
                                                                   : watched.test,
                                                stop_);
        nextTest_ = lengthy ? start : Clock::now() + trainingToTesting * (Clock::now() - start);
        if (report.failure != SolveStatus::Cancelled)
            test_ = report.failure ? Score{} : report.score;
        if (report.failure) {
            fail(*report.failure);
        } else if (!split.test.empty()) {
            const std::lock_guard lock(run_.mutex_);
            if (Metrics& metrics = run_.history_.metrics; !metrics.empty())
                metrics.back().test = test_;
        }
    }

    void fail(SolveStatus status) {
        if (status == SolveStatus::Cancelled)
            return;
        {
            const std::lock_guard lock(run_.mutex_);
            run_.history_.cutAfter(trainer_.steps());
        }
        publish(true);
        halt(explainDivergence(status, trainer_.steps()));
    }

    void halt(const std::string& problem) {
        const std::lock_guard lock(run_.mutex_);
        run_.orders_.playing = false;
        run_.orders_.singleSteps = 0;
        run_.problem_ = problem;
    }

    void publish(bool keep) {
        auto snapshot = std::make_shared<const Snapshot>(
            Snapshot{trainer_.model(), trainer_.optimizer(), dataset_, seconds_, batch_, test_});
        lastPublished_ = Clock::now();
        const std::lock_guard lock(run_.mutex_);
        if (keep)
            run_.history_.add(snapshot);
        run_.latest_ = std::move(snapshot);
    }

    Run& run_;
    ThreadPool pool_;
    std::shared_ptr<const Dataset> dataset_;
    Trainer trainer_;
    double seconds_;
    Score batch_;
    Score test_;
    std::stop_token stop_;
    Clock::time_point lastStep_;
    Clock::time_point lastPublished_;
    Clock::time_point nextTest_;
};

Run::Run(const Model& model, std::shared_ptr<const Dataset> dataset, int threads)
    : Run(historyFrom(model, std::move(dataset)), threads) {}

Run::Run(History history, int threads)
    : history_(std::move(history)), latest_(history_.snapshots.back()),
      thread_([this, start = latest_, threads](const std::stop_token& closing) {
          Worker(*this, *start, threads).serve(closing);
      }) {}

template <class Edit>
void Run::order(const Edit& edit) {
    const std::lock_guard lock(mutex_);
    edit(orders_);
    if (yields_ && (orders_.playing || orders_.singleSteps > 0 || orders_.change))
        interrupt_.request_stop();
    wake_.notify_one();
}

void Run::play() {
    order([&](Orders& orders) {
        orders.playing = true;
        problem_.clear();
    });
}

void Run::pause() {
    order([&](Orders& orders) {
        // A slow step is dropped, not waited for. It changes nothing until it is complete.
        if (std::exchange(orders.playing, false))
            interrupt_.request_stop();
    });
}

void Run::stepOnce() {
    order([&](Orders& orders) {
        orders.playing = false;
        ++orders.singleSteps;
        problem_.clear();
    });
}

void Run::setSpeed(double stepsPerSecond) {
    order([&](Orders& orders) { orders.speed = stepsPerSecond; });
}

void Run::change(const Experiment& experiment, std::shared_ptr<const Dataset> dataset) {
    order([&](Orders& orders) {
        // The solve under way may be the very thing that the user is trying to get away from.
        if (experiment.solver != latest_->model.experiment.solver)
            interrupt_.request_stop();
        orders.change = {experiment, std::move(dataset)};
        problem_.clear();
    });
}

Run::Status Run::status() const {
    const std::lock_guard lock(mutex_);
    const bool idle = !busy_ && !orders_.playing && !orders_.change && orders_.singleSteps == 0 && !orders_.unmeasured;
    return {latest_, orders_.playing, idle, problem_};
}

History Run::history() const {
    const std::lock_guard lock(mutex_);
    History history = history_;
    history.cutAfter(latest_->step());
    history.add(latest_);
    return history;
}

Metrics Run::metrics() const {
    const std::lock_guard lock(mutex_);
    return history_.metrics;
}

SharedSnapshot Run::snapshotAt(int step) const {
    const std::lock_guard lock(mutex_);
    return step >= latest_->step() ? latest_ : history_.at(step);
}

} // namespace odescope
