#include "core/data/holdout.h"

#include "core/base/random.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace odescope {
namespace {

/// A program that saves the table again may change a number's last digits.
std::uint64_t roundedBits(double value) {
    constexpr unsigned dropped = 20;
    return std::isnan(value) ? 1 : (std::bit_cast<std::uint64_t>(value + 0.0) + (1U << (dropped - 1))) >> dropped;
}

std::uint64_t keyOfBytes(std::span<const std::uint8_t> bytes) {
    std::uint64_t key = 0;
    for (size_t at = 0; at < bytes.size(); at += sizeof(key)) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
        key = mixedKey(key, word);
    }
    return key;
}

void numberCopies(std::vector<std::uint64_t>& keys, int& most, const Progress& progress) {
    // An open hash table, since a node for each of millions of rows would take several times the memory.
    std::vector<int> firstWith(std::bit_ceil(keys.size() + keys.size() / 2 + 1), -1);
    std::vector<int> copies(keys.size());
    for (int row = 0; row < count(keys); ++row) {
        if (row % (1 << 16) == 0)
            progress.check();
        size_t slot = keys[row] & (firstWith.size() - 1);
        while (firstWith[slot] >= 0 && keys[firstWith[slot]] != keys[row])
            slot = (slot + 1) & (firstWith.size() - 1);
        if (firstWith[slot] < 0)
            firstWith[slot] = row;
        else if (const int copy = ++copies[firstWith[slot]]; most == 0 || copy % most != 0)
            keys[row] = mixedKey(keys[row], most == 0 ? copy : copy % most);
    }
    if (most == 0 && !keys.empty())
        most = 1 + std::ranges::max(copies);
}

double lotOf(std::uint64_t key, std::int64_t seed) {
    return Random(seed, Stream::Split, key).uniform();
}

/// As near to `share` as has `held` of the lots below it. It keeps clear of them, so as to tell nothing of any row.
double boundBelow(std::vector<double>& lots, int held, double share) {
    const auto first = lots.begin() + held;
    std::ranges::nth_element(lots, first);
    const double last = held == 0 ? 0 : *std::max_element(lots.begin(), first);
    return std::clamp(share, std::lerp(last, *first, 0.25), std::lerp(last, *first, 0.75));
}

} // namespace

std::uint64_t mixedKey(std::uint64_t key, std::uint64_t more) {
    return Random::scrambled(key + 0x9e3779b97f4a7c15 + more * 0xd6e8feb86659fd93);
}

std::vector<std::uint64_t> rowKeys(const Dataset& dataset, KeyedAnswers answers, int& copies,
                                   const Progress& progress) {
    std::vector<std::uint64_t> keys(dataset.size());
    for (int row = 0; row < dataset.size(); ++row) {
        if (row % (1 << 10) == 0)
            progress.check();
        std::uint64_t key = dataset.images ? keyOfBytes(dataset.images->bytes.row(row)) : 0;
        for (int c = 0; c < dataset.inputs.columns(); ++c)
            key = mixedKey(key, roundedBits(dataset.inputs(row, c)));
        for (int c = 0; answers.targets && c < dataset.targets.columns(); ++c)
            key = mixedKey(key, roundedBits(dataset.targets(row, c)));
        keys[row] = mixedKey(key, answers.labels && !dataset.labels.empty() ? dataset.labels[row] : 0);
    }
    numberCopies(keys, copies, progress);
    return keys;
}

std::vector<std::uint64_t> seriesKeys(const Timeline& timeline) {
    std::vector<std::uint64_t> keys;
    for (const std::string& name : timeline.series)
        keys.push_back(keyOfBytes({reinterpret_cast<const std::uint8_t*>(name.data()), name.size()}));
    return keys;
}

Holdout Holdout::fit(std::span<const std::uint64_t> keys, std::span<const int> labels, double share,
                     std::int64_t seed) {
    Holdout holdout{seed, share};
    if (share == 0)
        return holdout;
    std::vector<std::vector<double>> lots(labels.empty() ? 1 : std::ranges::max(labels) + 1);
    for (size_t row = 0; row < keys.size(); ++row)
        lots[labels.empty() ? 0 : labels[row]].push_back(lotOf(keys[row], seed));
    // The remainder is carried from class to class, so that many small classes still give up the share.
    double owed = 0.5;
    for (std::vector<double>& ofClass : lots) {
        owed += share * count(ofClass);
        const int held = static_cast<int>(owed);
        owed -= held;
        holdout.bounds.push_back(ofClass.empty() ? share
                                                 : boundBelow(ofClass, std::min(held, count(ofClass) - 1), share));
    }
    return holdout;
}

Holdout Holdout::ofPlaces(const Experiment& experiment) {
    return {experiment.seed, experiment.data.testFraction, {}, ByPlace{experiment.data.testFraction}};
}

bool Holdout::holdsOut(std::uint64_t key, int label) const {
    // By place, the lot only thins out the rows that their place holds out.
    if (byPlace)
        return lotOf(key, seed) * byPlace->share < share;
    return lotOf(key, seed) < (label < count(bounds) ? bounds[label] : share);
}

Holdout Holdout::narrowedTo(double wanted) const {
    Holdout narrow = *this;
    if (wanted >= share)
        return narrow;
    for (double& bound : narrow.bounds)
        bound *= wanted / share;
    narrow.share = wanted;
    return narrow;
}

} // namespace odescope
