#include "core/data/dataset.h"

#include "core/base/errors.h"
#include "core/base/random.h"
#include "core/config/limits.h"

#include <algorithm>

namespace odescope {

void requireRoomFor(std::int64_t images, int bytesEach) {
    if (images * bytesEach > limits::imageBytes)
        throw InputError("{} images of this size would take {} MB; the limit is {} MB.", images,
                         images * bytesEach / 1'000'000, limits::imageBytes / 1'000'000);
}

int Timeline::seriesOf(int row) const {
    return static_cast<int>(std::ranges::upper_bound(starts, row) - starts.begin()) - 1;
}

void Timeline::close(std::string name) {
    series.push_back(std::move(name));
    starts.push_back(count(times));
}

Dataset Dataset::pick(std::span<const int> rows) const {
    Dataset picked{names, inputs.pick(rows), targets.pick(rows), {}};
    if (images)
        picked.images = std::make_shared<Images>(Images{images->shape, images->bytes.pick(rows)});
    if (!labels.empty())
        for (const int row : rows)
            picked.labels.push_back(labels[row]);
    picked.timeline.forcings = timeline.forcings.pick(rows);
    for (int i = 0; isSeries() && i < count(rows); ++i) {
        picked.timeline.times.push_back(timeline.times[rows[i]]);
        if (const int series = timeline.seriesOf(rows[i]);
            i + 1 == count(rows) || rows[i + 1] >= timeline.starts[series + 1])
            picked.timeline.close(timeline.series[series]);
    }
    return picked;
}

bool Dataset::operator==(const Dataset& other) const {
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::tie(names, targets, labels, testRows) ==
               std::tie(other.names, other.targets, other.labels, other.testRows) &&
           std::ranges::equal(inputs.values(), other.inputs.values(), same) &&
           std::tie(timeline.times, timeline.starts, timeline.series) ==
               std::tie(other.timeline.times, other.timeline.starts, other.timeline.series) &&
           std::ranges::equal(timeline.forcings.values(), other.timeline.forcings.values(), same) &&
           (images && other.images ? *images == *other.images : images == other.images);
}

ColumnNames defaultNames(int inputs, int targets, int classes) {
    const auto numbered = [](std::string_view prefix, int size) {
        Names names;
        for (int i = 0; i < size; ++i)
            names.push_back(fmt::format("{}{}", prefix, i));
        return names;
    };
    return {numbered("x", inputs), classes > 0 ? Names{"label"} : numbered("y", targets), numbered("", classes)};
}

std::vector<int> evenSample(std::span<const int> rows, int most) {
    std::vector<int> sample(std::min(count(rows), most));
    Random random(0);
    for (size_t i = 0; i < sample.size(); ++i) {
        const size_t first = i * rows.size() / sample.size();
        const size_t end = (i + 1) * rows.size() / sample.size();
        sample[i] = rows[first + random.below(static_cast<int>(end - first))];
    }
    return sample;
}

std::vector<int> countClasses(std::span<const int> labels, std::span<const int> rows, int classes) {
    std::vector<int> counts(classes);
    for (const int row : rows)
        ++counts[labels[row]];
    return counts;
}

Split splitByPlace(const Dataset& dataset, double testFraction, std::int64_t seed, const Progress& progress) {
    Split split;
    if (dataset.testRows > 0) {
        for (int row = 0; row < dataset.size(); ++row)
            (row < dataset.size() - dataset.testRows ? split.train : split.test).push_back(row);
        return split;
    }

    // Each run of 1 / testFraction rows of a class gives up one row, at a random place in the run.
    struct Stratum {
        Random random;
        int seen = 0;
        int held = 0;
        double place = 0;
    };
    std::vector<Stratum> strata;
    for (int label = 0; label < std::max(1, count(dataset.names.classes)); ++label) {
        strata.push_back({Random(seed, Stream::Split, label)});
        strata.back().place = strata.back().random.uniform();
    }

    for (int row = 0; row < dataset.size(); ++row) {
        if (row % (1 << 16) == 0)
            progress.check();
        Stratum& stratum = strata[dataset.labels.empty() ? 0 : dataset.labels[row]];
        // The first row of a class always trains, or the model might never meet that class.
        const bool first = stratum.seen++ == 0;
        const bool held = !first && stratum.seen * testFraction > stratum.held + stratum.place;
        if (held) {
            ++stratum.held;
            stratum.place = stratum.random.uniform();
        }
        (held ? split.test : split.train).push_back(row);
    }
    return split;
}

} // namespace odescope
