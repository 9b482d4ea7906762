#include "core/io/tables/table_gaps.h"

#include "core/data/tame_range.h"
#include "core/io/tables/table_columns.h"
#include "core/tasks/task.h"

#include <cmath>

namespace odescope {
namespace {

/// More of them are a part of the data, however far they lie from the rest.
int mostWildAnswers(int rows) {
    return std::max(3, rows / 50);
}

/// A row must be far beyond any tail to be left out for its value.
constexpr double wildAnswerReach = 10;

/// The cells of one kind, with the place of the first.
struct Findings {
    int count = 0;
    int row = 0;
    int column = 0;

    void add(int atRow, int atColumn) {
        if (count++ == 0)
            *this = {1, atRow, atColumn};
    }
};

class GapSettler {
public:
    GapSettler(Import& import, const Table& table, const ColumnNames& columns)
        : dataset_(import.dataset), notes_(import.notes), table_(table), dropped_(table.rows()) {
        for (const std::string& name : columns.inputs)
            inputs_.push_back(sourceOf(table, name).column);
        if (!dataset_.labels.empty() || !dataset_.targets.empty())
            targets_ = columnsNamed(table, columns.targets);
    }

    void dropRowsWithoutTarget(MissingRule rule) {
        const Findings rows = dropRows(targets_, [&](int row, int c) {
            return dataset_.labels.empty() ? std::isnan(dataset_.targets(row, c)) : dataset_.labels[row] < 0;
        });
        requireAllowed(rows, rule);
        note(rows, Message::counted(rows.count, "%n row has no target, and is left out.",
                                    "%n rows have no target, and are left out."));
    }

    void dropRowsWithGaps() {
        const Findings rows = dropRows(inputs_, [&](int row, int c) { return isGap(row, c); });
        note(rows, Message::counted(rows.count, "%n row has a missing cell, and is left out.",
                                    "%n rows have missing cells, and are left out."));
    }

    void keepGaps(MissingRule rule) {
        // The indicators of one column are one cell.
        const Findings cells =
            findCells([&](int row, int c) { return isGap(row, c) && (c == 0 || inputs_[c - 1] != inputs_[c]); });
        requireAllowed(cells, rule);
        note(cells, Message::counted(cells.count, "%n input cell is missing, and is filled in from the training rows.",
                                     "%n input cells are missing, and are filled in from the training rows."));
    }

    void refuseGapsForModel() const {
        if (const Findings cells = findCells([&](int row, int c) { return isGap(row, c); }); cells.count > 0)
            throw InputError("A value is missing at {}, and the model stores nothing to fill it with.",
                             table_.locate(cells.row, cells.column));
    }

    /// By their targets, or else by their inputs, which are what a density predicts.
    void dropWildRows(bool ofTargets) {
        const Grid<double>& answers = ofTargets ? dataset_.targets : dataset_.inputs;
        const std::vector<TameRange> ranges = tameRanges(answers, {}, wildAnswerReach);
        const Findings rows = dropRows(ofTargets ? targets_ : inputs_, [&](int row, int c) {
            return ranges[c].wild() <= mostWildAnswers(answers.rows()) && ranges[c].isWild(answers(row, c));
        });
        noteWild(rows, Message::counted(rows.count, "%n row has a value very far from all others, and is left out.",
                                        "%n rows have a value very far from all others, and are left out."));
    }

    void noteWildInputs() {
        const std::vector<TameRange> ranges = tameRanges(dataset_.inputs);
        if (std::ranges::none_of(ranges, &TameRange::wild))
            return;
        const Findings cells = findCells([&](int row, int c) { return ranges[c].isWild(dataset_.inputs(row, c)); });
        noteWild(cells, Message::counted(cells.count,
                                         "%n wild cell lies very far from the rest of its column, and is clamped.",
                                         "%n wild cells lie very far from the rest of their column, and are clamped."));
    }

    void noteClamped(const Scaling& scaling) {
        const Findings cells = findCells([&](int row, int c) {
            return dataset_.inputs(row, c) < scaling.low[c] || dataset_.inputs(row, c) > scaling.high[c];
        });
        note(cells,
             Message::counted(cells.count,
                              "%n cell lies far outside the values that the model has trained on, and is clamped.",
                              "%n cells lie far outside the values that the model has trained on, and are clamped."));
    }

    void finish() {
        if (std::ranges::none_of(dropped_, std::identity()))
            return;
        std::vector<int> kept;
        for (int row = 0; row < table_.rows(); ++row)
            if (!dropped_[row])
                kept.push_back(row);
        if (kept.empty())
            throw InputError(Message("No row is left.").then(notes_.back()));
        dataset_ = dataset_.pick(kept);
    }

private:
    bool isGap(int row, int input) const { return std::isnan(dataset_.inputs(row, input)); }

    template <class Test>
    Findings dropRows(const std::vector<int>& columns, const Test& isBad) {
        Findings rows;
        for (int row = 0; row < table_.rows(); ++row)
            for (int c = 0; c < count(columns) && !dropped_[row]; ++c)
                if (isBad(row, c)) {
                    dropped_[row] = true;
                    rows.add(row, columns[c]);
                }
        return rows;
    }

    template <class Test>
    Findings findCells(const Test& counts) const {
        Findings cells;
        for (int row = 0; row < table_.rows(); ++row)
            for (int c = 0; c < count(inputs_); ++c)
                if (counts(row, c) && !dropped_[row])
                    cells.add(row, inputs_[c]);
        return cells;
    }

    void requireAllowed(const Findings& gaps, MissingRule rule) const {
        if (gaps.count > 0 && rule == MissingRule::Refuse)
            throw InputError("A value is missing at {}. Fill it in, or set data.missing to fill or drop.",
                             table_.locate(gaps.row, gaps.column));
    }

    void note(const Findings& found, const Message& what) {
        if (found.count > 0)
            notes_.push_back(what.then(Message("See {}.", table_.locate(found.row, found.column))));
    }

    void noteWild(const Findings& found, const Message& what) {
        if (found.count > 0)
            notes_.push_back(
                what.then(Message("See {:.40} at {}. To take all values as they are, set data.wild=keep.",
                                  table_.cell(found.row, found.column), table_.locate(found.row, found.column))));
    }

    Dataset& dataset_;
    Messages& notes_;
    const Table& table_;
    std::vector<bool> dropped_;
    /// The table's column for each input, and for each target.
    std::vector<int> inputs_;
    std::vector<int> targets_;
};

} // namespace

void settleGaps(Import& import, const Table& table, const ColumnNames& columns, const Experiment& experiment,
                Purpose purpose, const Scaling* scaling) {
    const DataSettings& data = experiment.data;
    const TaskLogic& task = logicOf(taskFor(import.dataset, experiment));
    GapSettler settler(import, table, columns);
    settler.dropRowsWithoutTarget(purpose == Purpose::Prediction ? MissingRule::Refuse : data.missing);

    // Filled cells would be a spike in a density.
    const bool drops = data.missing == MissingRule::Drop || (data.missing == MissingRule::Fill && task.hasBase);
    if (drops && purpose != Purpose::Prediction)
        settler.dropRowsWithGaps();
    else if (scaling && scaling->fill.empty())
        settler.refuseGapsForModel();
    else
        settler.keepGaps(data.missing);

    if (purpose == Purpose::Training && data.wild == WildRule::Tame) {
        if (task.predictsNumbers() || task.hasBase)
            settler.dropWildRows(task.predictsNumbers());
        if (task.predictsAnswers() && !scaling)
            settler.noteWildInputs();
    }
    if (scaling && !scaling->low.empty())
        settler.noteClamped(*scaling);
    settler.finish();
}

} // namespace odescope
