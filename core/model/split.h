#pragma once

#include "core/model/model.h"

namespace odescope {

/// A dataset's rows on the two sides of a model's holdout. Both lists ascend.
struct ModelSplit : Split {
    /// What the model must remember once it has trained on these rows.
    Holdout holdout;
    /// Why fewer rows are held out than `data.test_fraction` asks for, or what else limits their score; mostly empty.
    Message caveat;
};

/// The data's own split, or else the model's. No row that the model has trained on is ever among the test rows. Where
/// that cannot be told, there are none. Throws Cancelled if `progress` asks it to stop.
ModelSplit splitOf(const Model& model, const Dataset& dataset, const Progress& progress = {});

/// The two sides of series as samples. A held-out end is solved from the first row of its series, like any other.
struct SeriesSplit {
    Samples samples;
    Split sides; ///< indices into `samples`

    std::vector<Stretch> trained() const;
};

/// `whole` has a sample for each series of the dataset that `rows` splits.
SeriesSplit seriesSplitOf(const Samples& whole, const Split& rows);

/// The holdout for a model that has not trained yet, from its seed and `data.test_fraction`.
Holdout freshHoldout(const Model& model, const Dataset& dataset);

/// The model's holdout, but if that is by place, taken on trust to be for these rows.
Holdout pinnedHoldout(const Model& model, const Dataset& dataset);

} // namespace odescope
