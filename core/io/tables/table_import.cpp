#include "core/io/tables/table_import.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/tables/table_columns.h"
#include "core/io/tables/table_series.h"
#include "core/io/tables/table_times.h"

#include <QString>

#include <fmt/format.h>

namespace odescope {
namespace {

/// A column of words with more values than this is taken for names or free text.
constexpr int mostIndicators = 64;
/// An unnamed column of whole numbers with more values than this is taken for a quantity.
constexpr int mostNumberedClasses = 20;

bool isNumbered(std::string_view name, char letter) {
    return name.size() > 1 && std::tolower(static_cast<unsigned char>(name[0])) == letter &&
           name.find_first_not_of("0123456789", 1) == name.npos;
}

int gapsIn(const Table& table, int column) {
    int gaps = 0;
    for (int row = 0; row < table.rows(); ++row)
        gaps += isMissing(table.cell(row, column)) ? 1 : 0;
    return gaps;
}

/// A percentage or a price, as a spreadsheet shows it.
bool isAmount(std::string text) {
    for (const std::string_view sign : {"%", "$", "€", "£", "¥"})
        if (const size_t at = text.find(sign); at != text.npos)
            return isNumber(QString::fromStdString(text.erase(at, sign.size())).trimmed().toStdString());
    return false;
}

} // namespace

const std::optional<Categories>& TableImporter::categories(int column, int most) {
    const std::pair question(column, most);
    if (!categories_.contains(question))
        categories_.emplace(question, categoriesOf(table_, column, most, progress_));
    return categories_.at(question);
}

bool TableImporter::isRowIndex(int column) {
    const std::string name = foldedCase(table_.names()[column]);
    return name.empty() || name == "unnamed: 0" ||
           ((name == "id" || name == "index" || name == "#" || name == "rownames") &&
            !categories(column, table_.rows() / 2));
}

/// Time may count the rows too, but it means something.
bool TableImporter::onlyCounts(int column) {
    const std::string& name = table_.names()[column];
    if (!counters_.contains(column)) {
        progress_.check();
        counters_[column] = !isNamedLikeTime(name) && foldedCase(name) != "day" && countsRows(table_, column);
    }
    return counters_.at(column);
}

/// In a file that is sorted by its target, the row number would give the answer away.
void TableImporter::dropCounters(std::vector<int>& inputs, Messages& notes) {
    if (std::ranges::none_of(inputs, [&](int c) { return !onlyCounts(c) && (table_.isNumeric(c) || holdsWords(c)); }))
        return;
    for (const int column : inputs)
        if (onlyCounts(column))
            notes.push_back(Message("Column \"{}\" only counts the rows, and is left out. To use it, name it in "
                                    "data.inputs.",
                                    table_.names()[column]));
    std::erase_if(inputs, [&](int column) { return onlyCounts(column); });
}

/// Words that repeat, as labels do.
bool TableImporter::holdsWords(int column) {
    if (table_.isNumeric(column))
        return false;
    const auto& values = categories(column, std::min(limits::classes, std::max(2, table_.rows() / 2)));
    return values && values->names.size() > 1;
}

/// The last usable column, or the only column of words if that stands first.
int TableImporter::targetByPlace(const std::vector<int>& candidates, const std::vector<int>& words, Messages& notes) {
    std::vector<int> usable;
    std::ranges::copy_if(candidates, std::back_inserter(usable),
                         [&](int c) { return table_.isNumeric(c) || std::ranges::count(words, c) > 0; });
    if (std::ranges::count_if(usable, [&](int c) { return !onlyCounts(c); }) >= 2)
        std::erase_if(usable, [&](int c) { return onlyCounts(c); });
    if (usable.empty())
        return candidates.back();
    if (words.size() != 1 || words[0] == usable.back())
        return usable.back();
    const auto [target, other] =
        words[0] == usable.front() ? std::pair(words[0], usable.back()) : std::pair(usable.back(), words[0]);
    notes.push_back(Message("Column \"{0}\" is taken for the target. To predict \"{1}\", set data.target={1}.",
                            table_.names()[target], table_.names()[other]));
    return target;
}

std::vector<int> TableImporter::inferTargets(const std::vector<int>& candidates, TargetUse use, Messages& notes) {
    const Names& names = table_.names();
    const auto those = [&](const auto& fits) {
        std::vector<int> columns;
        std::ranges::copy_if(candidates, std::back_inserter(columns), fits);
        return columns;
    };
    if (use == TargetUse::None || candidates.size() < 2)
        return {};
    const int named = *std::ranges::max_element(candidates, {}, [&](int c) { return targetRank(names[c]); });
    if (targetRank(names[named]) > 0 && (use != TargetUse::Numbers || table_.isNumeric(named)))
        return {named};
    std::vector<int> words = those([&](int c) { return use != TargetUse::Numbers && holdsWords(c); });
    if (use == TargetUse::OptionalClasses)
        return words.empty() ? words : std::vector{words.back()};
    if (std::vector<int> numbered = those([&](int c) { return isNumbered(names[c], 'y'); });
        !numbered.empty() && numbered.size() < candidates.size() &&
        (words.empty() || (use == TargetUse::Inferred && table_.find("y0"))))
        return numbered;
    const std::vector<int> y = those([&](int c) { return foldedCase(names[c]) == "y"; });
    const bool yIsCoordinate = table_.find("x") && candidates.size() > 2;
    if (!y.empty() && !yIsCoordinate)
        return {y.front()};

    if (use == TargetUse::Inferred && those([&](int c) { return isNumbered(names[c], 'x'); }) == candidates)
        return {};
    return {targetByPlace(candidates, words, notes)};
}

/// The classes, if the target is to be read as labels.
std::optional<Names> TableImporter::classesOf(const std::vector<int>& targets, TargetUse use) {
    if (use == TargetUse::Numbers || targets.empty())
        return std::nullopt;
    const std::string& name = table_.names()[targets[0]];
    if (targets.size() > 1 && use != TargetUse::Inferred)
        throw InputError("Class labels stand in one column, but the target has {}.", targets.size());
    const auto& values = categories(targets[0], limits::classes);
    if (use == TargetUse::Inferred && (targets.size() > 1 || table_.isNumeric(targets[0]))) {
        const bool namedAsLabels = foldedCase(name).starts_with("label") || foldedCase(name) == "class";
        const int most = namedAsLabels ? limits::classes : std::clamp(table_.rows() / 5, 2, mostNumberedClasses);
        if (targets.size() > 1 || isNumbered(name, 'y') || !values || !values->wholeNumbers ||
            count(values->names) > most)
            return std::nullopt;
    }
    if (use == TargetUse::Inferred && values && count(values->names) > mostNumberedClasses &&
        std::ranges::all_of(values->names, isAmount))
        throw InputError("Column \"{:.60}\" holds amounts such as \"{:.40}\". Save them as plain numbers, or set task "
                         "to classification.",
                         name, table_.cell(0, targets[0]));
    if (!values)
        throw InputError("Column \"{:.60}\" has more than the limit of {} classes. If it is not the target, set "
                         "data.target.",
                         name, limits::classes);
    if (values->names.size() < 2 && use != TargetUse::OptionalClasses)
        throw InputError("Column \"{:.60}\" holds only one class, so there is nothing to tell apart.", name);
    return values->names;
}

void TableImporter::addInput(int column, bool asked, MissingRule missing, Import& import) {
    const std::string& name = table_.names()[column];
    Names& inputs = import.dataset.names.inputs;
    if (table_.isNumeric(column)) {
        inputs.push_back(name);
        return;
    }
    const auto& values = categories(column, asked ? limits::classes : std::min(mostIndicators, table_.rows() / 2));
    Names words = values ? values->names : Names();
    const bool namesGaps = values && values->hasGaps && missing == MissingRule::Fill;
    if (namesGaps)
        words.emplace_back(missingWord);
    if (words.size() > 1) {
        for (const std::string& word : words)
            inputs.push_back(indicatorName(name, word));
        import.notes.push_back(
            Message("Column \"{}\" holds categories: each of its {} values becomes an input of 0 or 1.", name,
                    words.size())
                .then(namesGaps
                          ? Message::counted(gapsIn(table_, column), "One of them stands for its %n missing cell.",
                                             "One of them stands for its %n missing cells.")
                          : Message())
                .then(values->caseNote));
    } else if (values && values->names.empty()) {
        import.notes.push_back(Message("Column \"{}\" is left out: all its cells are missing.", name));
    } else if (asked) {
        inputs.push_back(name); // reading it names the first cell that is no number
    } else {
        const std::string_view example = table_.cell(0, column);
        import.notes.push_back(
            values ? Message("Column \"{}\" is left out: it holds no numbers, but only one value, such as \"{:.30}\".",
                             name, example)
                   : Message(
                         "Column \"{}\" is left out: it holds no numbers, but many different texts such as \"{:.30}\".",
                         name, example));
    }
}

bool TableImporter::readsSeries(const Experiment& experiment) {
    const TaskLogic& task = taskOf(experiment);
    const SeriesSettings& named = experiment.data.overTime;
    if (task.runsInTime ||
        (!hasTask(experiment) && !(named.time.empty() && named.series.empty() && named.forcings.empty())))
        return true;
    if (!task.followsCurve && (hasTask(experiment) || !experiment.data.target.empty()))
        return false;
    if (!looksLikeRecord_)
        looksLikeRecord_ = looksLikeRecord(table_, &recordHints_);
    if (task.followsCurve && *looksLikeRecord_)
        throw InputError("Tracking follows data.curve, and would take this record's rows only for starting points. To "
                         "learn the motion in it, set task=dynamics.");
    return *looksLikeRecord_;
}

Import TableImporter::plan(const Experiment& experiment, const Progress& progress) {
    progress_ = progress;
    const DataSettings& settings = experiment.data;
    if (readsSeries(experiment))
        return importSeries(table_, experiment, progress);
    Import import{{}, table_.notes()};
    if (!hasTask(experiment) && settings.target.empty())
        import.notes.insert(import.notes.end(), recordHints_.begin(), recordHints_.end());
    if (!table_.hasHeader())
        import.notes.push_back(Message("There is no header, so the columns are called column1, column2 and so on."));

    const std::vector<int> categorical = columnsNamed(table_, settings.reader.categorical);
    const std::vector<int> asked = columnsNamed(table_, settings.inputs);
    std::vector<int> targets = columnsNamed(table_, settings.target);
    std::vector<int> free;
    for (int column = 0; column < table_.columns(); ++column) {
        if (std::ranges::count(asked, column) > 0 && std::ranges::count(targets, column) > 0)
            throw InputError("Column \"{:.60}\" is both an input and the target.", table_.names()[column]);
        if (column > 0 && table_.names()[column].empty() && table_.isNumeric(column))
            throw InputError("Column {} holds numbers, but the header gives it no name.", column + 1);
        if (!isRowIndex(column))
            free.push_back(column);
        else if (asked.empty() && column == 0)
            import.notes.push_back(Message("The first column is taken for a row index, and left out."));
        else if (asked.empty() && !table_.names()[column].empty())
            import.notes.push_back(
                Message("Column \"{}\" is taken for a row index, and left out.", table_.names()[column]));
    }
    if (targets.empty()) {
        targets = inferTargets(free, taskOf(experiment).target, import.notes);
        std::erase_if(targets, [&](int column) { return std::ranges::count(asked, column) > 0; });
    }

    Dataset& dataset = import.dataset;
    std::erase_if(free, [&](int column) { return std::ranges::count(targets, column) > 0; });
    if (asked.empty())
        dropCounters(free, import.notes);
    for (const int column : asked.empty() ? free : asked)
        addInput(column, !asked.empty() || std::ranges::count(categorical, column) > 0, settings.missing, import);
    if (dataset.names.inputs.empty())
        throw InputError("The table has no column of numbers to use as an input. Its first row is \"{:.60}\".",
                         table_.cell(0, 0));
    if (count(dataset.names.inputs) > limits::columns)
        throw InputError("The table gives more than the limit of {} inputs.", limits::columns);

    for (const int column : targets)
        dataset.names.targets.push_back(table_.names()[column]);
    Message aim("There is no target.");
    if (const std::optional<Names> classes = classesOf(targets, taskOf(experiment).target)) {
        dataset.names.classes = *classes;
        aim = Message::counted(count(*classes), "There is %n class in column \"{}\".",
                               "There are %n classes in column \"{}\".", dataset.names.targets[0])
                  .then(categories(targets[0], limits::classes)->caseNote);
    } else if (!targets.empty()) {
        aim = Message::counted(count(targets), "There is the numeric target \"{}\".",
                               "There are the numeric targets \"{}\".", fmt::join(dataset.names.targets, "\", \""));
    }
    import.notes.push_back(
        Message::counted(table_.rows(), "The table has %n row.", "The table has %n rows.")
            .then(Message::counted(count(dataset.names.inputs), "It gives %n input.", "It gives %n inputs."))
            .then(aim));
    targets_ = targets;
    return import;
}

Import TableImporter::read(const Experiment& experiment, const Progress& progress) {
    Import import = plan(experiment, progress);
    Dataset& dataset = import.dataset;
    if (dataset.isSeries())
        return import;
    dataset.inputs = gatherColumns(table_, dataset.names.inputs, progress.part(0, 0.8));
    if (dataset.hasClasses())
        dataset.labels = indicesAmong(table_, targets_[0], dataset.names.classes);
    else if (dataset.hasTargets())
        dataset.targets = gatherColumns(table_, targets_, progress.part(0.8, 1));
    settleGaps(import, table_, dataset.names, experiment, Purpose::Training);
    return import;
}

Import importTable(const Table& table, const Experiment& experiment, const Progress& progress) {
    return TableImporter(table).read(experiment, progress);
}

} // namespace odescope
