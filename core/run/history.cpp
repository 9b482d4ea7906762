#include "core/run/history.h"

#include <cmath>
#include <utility>

namespace odescope {
namespace {

/// Names, settings and the allocator's own share.
constexpr size_t snapshotOverhead = 1024;

/// The later row stands for both, but a test score is never lost to a row without one.
void merge(MetricsRow& earlier, MetricsRow later) {
    if (std::isnan(later.test.loss))
        later.test = earlier.test;
    earlier = later;
}

} // namespace

size_t Snapshot::bytes() const {
    const ColumnNames& names = model.encoding.names;
    return sizeof(Snapshot) + snapshotOverhead + 3 * sizeof(float) * model.weights.size() +
           64 * (names.inputs.size() + names.classes.size() + model.experiment.data.curve.size());
}

SharedSnapshot withSetup(const SharedSnapshot& snapshot, const Experiment& experiment,
                         const std::shared_ptr<const Dataset>& dataset) {
    if (snapshot->dataset == dataset && snapshot->model.experiment == experiment)
        return snapshot;
    auto changed = std::make_shared<Snapshot>(*snapshot);
    changed->model.experiment = experiment;
    changed->dataset = dataset;
    return changed;
}

History History::startingAt(Snapshot snapshot, const Metrics& curves) {
    History history;
    for (const MetricsRow& row : curves)
        history.add(row);
    history.add(std::make_shared<const Snapshot>(std::move(snapshot)));
    return history;
}

size_t History::bytes() const {
    size_t total = metrics.capacity() * sizeof(MetricsRow);
    const Dataset* counted = snapshots.empty() ? nullptr : snapshots.back()->dataset.get();
    const Dataset* const present = counted;
    for (const SharedSnapshot& snapshot : snapshots) {
        total += snapshot->bytes();
        // The present data is the document's; earlier versions live only here.
        const Dataset* const data = snapshot->dataset.get();
        if (data != counted && data != present)
            total += data->bytes();
        counted = data;
    }
    return total;
}

void History::add(SharedSnapshot snapshot) {
    while (!snapshots.empty() && snapshots.back()->step() >= snapshot->step())
        snapshots.pop_back();
    snapshots.push_back(std::move(snapshot));
    thinTo(budget);
}

void History::thinTo(size_t most) {
    for (int round = 0; round < 30 && snapshots.size() > 2 && (snapshots.size() > mostSnapshots || bytes() > most);
         ++round) {
        snapshotStride = 2 * std::min(snapshotStride, 1 << 29);
        const auto dropped = [&](const SharedSnapshot& kept) { return !wants(kept->step()); };
        snapshots.erase(std::remove_if(snapshots.begin() + 1, snapshots.end() - 1, dropped), snapshots.end() - 1);
    }
}

void History::add(const MetricsRow& row) {
    const auto together = [&](const MetricsRow& a, const MetricsRow& b) {
        return (a.step + metricsStride - 1) / metricsStride == (b.step + metricsStride - 1) / metricsStride;
    };
    if (!metrics.empty() && together(metrics.back(), row))
        merge(metrics.back(), row);
    else
        metrics.push_back(row);
    if (metrics.size() <= mostRows)
        return;
    metricsStride *= 2;
    for (const MetricsRow& old : std::exchange(metrics, {}))
        add(old);
}

void History::cutAfter(int step) {
    std::erase_if(snapshots, [&](const SharedSnapshot& snapshot) { return snapshot->step() > step; });
    std::erase_if(metrics, [&](const MetricsRow& row) { return row.step > step; });
}

SharedSnapshot History::at(int step) const {
    const auto after = std::ranges::upper_bound(snapshots, step, {}, &Snapshot::step);
    return after == snapshots.begin() ? *after : *(after - 1);
}

} // namespace odescope
