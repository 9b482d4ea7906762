#include "core/train/training_data.h"

#include "core/data/places.h"

namespace odescope {

int mostWatched(const Experiment& experiment) {
    return experiment.model.takesImages() ? mostWatchedImages
           : matchesFlow(experiment)      ? mostWatchedMatchedRows
                                          : mostWatchedRows;
}

TrainingData::TrainingData(const Model& model, const Dataset& dataset)
    : samples(model.encoding.encode(dataset)), split(splitOf(model, dataset)), places(placesOf(samples)) {
    if (samples.record) {
        SeriesSplit series = seriesSplitOf(samples, split);
        tempo = tempoOf(*samples.record, series.trained());
        static_cast<Split&>(split) = std::move(series.sides);
        samples = std::move(series.samples);
        // A tile waits for its longest series.
        places.clear();
        for (const Stretch& stretch : samples.stretches)
            places.push_back(stretch.rows);
    }
    sortByPlace(split.train, places);
    sortByPlace(split.test, places);
    const int most = mostWatched(model.experiment);
    watched = {evenSample(split.train, most), evenSample(split.test, most)};
    if (split.train.empty())
        return;
    const TaskLogic& task = taskOf(model.experiment);
    baseline = task.baseline(samples, model.encoding, split.train, split.test.empty() ? split.train : split.test);
    if (!task.predictsClass())
        return;
    const std::vector<int> counts = countClasses(samples.labels, split.train, model.experiment.model.outputs);
    const double perClass =
        1.0 * count(split.train) / static_cast<double>(count(counts) - std::ranges::count(counts, 0));
    for (const int rows : counts)
        samples.balance.push_back(perClass / std::max(rows, 1));
}

} // namespace odescope
