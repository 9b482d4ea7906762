#pragma once

#include "core/data/dataset.h"

#include <array>
#include <map>

namespace odescope {

/// Which rows a model has never trained on, told without keeping anything of a row.
///
/// Each row draws a *lot* between 0 and 1 from its own values and `seed`, and is held out if that is below the bound of
/// its class. So a row stays on its side wherever it stands, and whichever rows come and go.
struct Holdout {
    /// The split of a model that states no other: splitByPlace(), which holds only for the very same rows.
    struct ByPlace {
        double share = 0;
        /// How many rows it is known to be for, and a digest of them all. Both are 0 until the model has met its data.
        int rows = 0;
        std::uint64_t digest = 0;
        bool operator==(const ByPlace&) const = default;
    };

    /// Tells the model's own data when it comes back in another spelling, and so would draw other lots: it has the same
    /// means, but other digits, or other names for its series.
    struct Witness {
        std::vector<double> means;
        std::vector<double> decimals; ///< that the values of each input have on average
        std::uint64_t names = 0;      ///< a digest of the series' names
        int series = 0;
        /// How often the commonest row stood there. Further copies of a row go with one of those.
        int copies = 0;
        bool operator==(const Witness&) const = default;
    };

    std::int64_t seed = 0;
    double share = 0;
    /// For each class, the bound that holds out `share` of its first rows. Further classes have `share` itself.
    std::vector<double> bounds;
    std::optional<ByPlace> byPlace;
    Witness witness = {};
    /// Series draw their lots from their names, and are held out whole. Where they are too few for that, there are no
    /// `bounds`, and the end of each is held out. These are then the last times that were trained on, by the series'
    /// keys.
    std::map<std::uint64_t, double> cuts = {};

    /// One whose bounds hold out `share` of each class of these rows, but never all of a class. `labels` may be empty.
    static Holdout fit(std::span<const std::uint64_t> keys, std::span<const int> labels, double share,
                       std::int64_t seed);
    /// That of a model file which states none.
    static Holdout ofPlaces(const Experiment& experiment);

    bool holdsOut(std::uint64_t key, int label) const;
    /// Holds out at most this share, and no row that was not held out before.
    Holdout narrowedTo(double wanted) const;
    bool operator==(const Holdout&) const = default;
};

/// Which answers of a row count for its key, beside its inputs.
struct KeyedAnswers {
    bool labels = false;
    bool targets = false;
};

/// A number for each row that follows from its values to nine digits. Up to `copies` copies of one row get different
/// ones. If that is 0, all do, and it is set to the most that there are.
std::vector<std::uint64_t> rowKeys(const Dataset& dataset, KeyedAnswers answers, int& copies,
                                   const Progress& progress = {});

/// A number for each series that follows from its name.
std::vector<std::uint64_t> seriesKeys(const Timeline& timeline);

/// One key made of two.
std::uint64_t mixedKey(std::uint64_t key, std::uint64_t more);

} // namespace odescope
