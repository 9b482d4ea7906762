#pragma once

#include "core/data/dataset.h"
#include "core/io/common/files.h"
#include "core/schema/setting.h"

#include <QString>

#include <memory>

namespace odescope {

/// What the user has chosen and drawn. Edits are functions from one setup to the next; they throw InputError.
struct Setup {
    Experiment experiment; ///< fitted to the dataset
    std::shared_ptr<const Dataset> dataset;
};

/// Takes the task and sizes from the data, and gives up the settings that have no meaning for it.
Setup fitted(Experiment experiment, std::shared_ptr<const Dataset> dataset);

/// Whether a change of the setting makes the data anew.
bool remakesData(const Experiment& experiment, const Setting& setting);
Setup withSetting(const Setup& setup, const Setting& setting, const SettingValue& value, const Progress& progress = {});
/// Why that edit would be refused; empty if it would not.
QString objectionTo(const Setup& setup, const Setting& setting, const SettingValue& value);
/// The experiment if it is for that kind of data. Otherwise the usual one, since what suits points is far too slow for
/// images, and what suits series fits neither.
Experiment suitedTo(bool images, const Experiment& experiment);
Setup withGenerator(const Setup& setup, Generator generator, const Progress& progress = {});
/// The data is then a drawing, and no longer that of a generator or file.
Setup withDrawing(const Setup& setup, Dataset dataset);

/// Plain, zero, input layer and second order on the setup's data.
std::vector<Setup> usualFour(const Setup& setup);

/// Whether a run made for one goes on under the other, or must make way for a new one.
bool trainsOnUnder(const Setup& a, const Setup& b);

/// The settings under which a table of these columns is read as the same series.
SeriesSettings columnsOfSeries(const ColumnNames& names);

/// Writes an experiment file from which `odescope train` repeats the run. Drawn data goes into a table beside it.
void exportExperiment(const Path& path, const Setup& setup, const Progress& progress = {});

/// Such as "Zero +1, data control".
QString strategyName(const Experiment& experiment);

} // namespace odescope
