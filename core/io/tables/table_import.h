#pragma once

#include "core/io/common/import.h"
#include "core/io/tables/table_columns.h"
#include "core/tasks/task.h"

#include <map>

namespace odescope {

/// Makes datasets of one table. It remembers what it has found out about each column, so trying other roles for them
/// does not go through the rows again. Both calls throw InputError, or Cancelled. One thread at a time may use it.
class TableImporter {
public:
    /// The table must outlive the importer.
    explicit TableImporter(const Table& table) : table_(table) {}

    /// The names and notes of the dataset, without its rows unless they are series. The target, the inputs and the task
    /// are those of the experiment, or else inferred.
    Import plan(const Experiment& experiment, const Progress& progress = {});
    /// The same with the rows, whose cells are only now checked. Values stay in the user's units. A column of words
    /// becomes one input of 0 or 1 for each word, or is left out with a note.
    Import read(const Experiment& experiment, const Progress& progress = {});

private:
    const std::optional<Categories>& categories(int column, int most);
    bool readsSeries(const Experiment& experiment);
    bool isRowIndex(int column);
    bool onlyCounts(int column);
    bool holdsWords(int column);
    std::vector<int> inferTargets(const std::vector<int>& candidates, TargetUse use, Messages& notes);
    int targetByPlace(const std::vector<int>& candidates, const std::vector<int>& words, Messages& notes);
    void dropCounters(std::vector<int>& inputs, Messages& notes);
    std::optional<Names> classesOf(const std::vector<int>& targets, TargetUse use);
    void addInput(int column, bool asked, MissingRule missing, Import& import);

    const Table& table_;
    std::map<std::pair<int, int>, std::optional<Categories>> categories_;
    std::map<int, bool> counters_;
    std::optional<bool> looksLikeRecord_;
    Messages recordHints_;
    Progress progress_;
    std::vector<int> targets_; ///< of the last plan
};

/// TableImporter::read(), once.
Import importTable(const Table& table, const Experiment& experiment, const Progress& progress = {});

} // namespace odescope
