#include "core/study/study_table.h"

#include "core/io/common/words.h"
#include "core/io/tables/csv.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace odescope {
namespace {

/// A column of the table: one figure of each run, as its mean and spread over the seeds.
struct Column {
    std::string_view name; ///< in the CSV
    Message heading;
    double (*of)(const StudyRun&);
    double factor;
    std::string_view meanForm;
    std::string_view deviationForm;

    Spread spreadIn(const StudyVariant& variant) const {
        std::vector<double> values;
        std::ranges::transform(variant.runs, std::back_inserter(values), of);
        return spreadOf(values);
    }
};

constexpr size_t leadingFigures = 4;

/// In the order of the CSV, where those after the leading ones stand behind the counts.
std::array<Column, 7> figures() {
    return {{{"accuracy", Message("Accuracy, %"), [](const StudyRun& run) { return run.test.accuracy; }, 100, "{:.1f}",
              "{:.1f}"},
             {"loss", Message("Loss"), [](const StudyRun& run) { return run.test.loss; }, 1, "{:.3g}", "{:.2g}"},
             {"nfe", Message("NFE"), [](const StudyRun& run) { return run.test.nfe; }, 1, "{:.1f}", "{:.1f}"},
             {"seconds", Message("Time, s"), [](const StudyRun& run) { return run.seconds; }, 1, "{:.2f}", "{:.2f}"},
             {"balanced_accuracy", Message("Balanced, %"),
              [](const StudyRun& run) { return run.test.balancedAccuracy; }, 100, "{:.1f}", "{:.1f}"},
             {"baseline_accuracy", Message("Constant guess, %"),
              [](const StudyRun& run) { return run.baseline.accuracy; }, 100, "{:.1f}", "{:.1f}"},
             {"baseline_loss", Message("Constant guess"), [](const StudyRun& run) { return run.baseline.loss; }, 1,
              "{:.3g}", "{:.2g}"}}};
}

int realFlowsIn(const StudyVariant& variant) {
    return static_cast<int>(std::ranges::count(variant.runs, true, &StudyRun::realFlow));
}

int divergedIn(const StudyVariant& variant) {
    return static_cast<int>(std::ranges::count(variant.runs, true, &StudyRun::diverged));
}

std::string readable(Spread spread, double factor, std::string_view meanForm, std::string_view deviationForm) {
    if (std::isnan(spread.mean))
        return "n/a";
    const std::string mean = fmt::format(fmt::runtime(meanForm), factor * spread.mean);
    return std::isnan(spread.deviation)
               ? mean
               : mean + " ± " + fmt::format(fmt::runtime(deviationForm), factor * spread.deviation);
}

Names escaped(const Names& cells, const std::map<std::string_view, std::string_view>& replacements) {
    Names result;
    for (std::string_view rest : cells)
        for (std::string& cell = result.emplace_back(); !rest.empty();) {
            const auto found =
                std::ranges::find_if(replacements, [&](const auto& entry) { return rest.starts_with(entry.first); });
            const std::string_view taken = found == replacements.end() ? rest.substr(0, 1) : found->first;
            cell += found == replacements.end() ? taken : found->second;
            rest.remove_prefix(taken.size());
        }
    return result;
}

} // namespace

Spread spreadOf(const std::vector<double>& values) {
    double mean = 0;
    double squares = 0;
    int seen = 0;
    for (const double value : values)
        if (!std::isnan(value)) {
            const double offset = value - mean;
            mean += offset / ++seen;
            squares += offset * (value - mean);
        }
    return {seen > 0 ? mean : noValue, seen > 1 ? std::sqrt(squares / (seen - 1)) : noValue};
}

std::vector<Names> studyTable(const StudyResults& results) {
    std::vector<Names> rows(1 + results.size());
    const auto addColumn = [&](const Message& heading, const auto& cellOf) {
        rows[0].push_back(inWords(heading));
        for (size_t i = 0; i < results.size(); ++i)
            rows[1 + i].push_back(cellOf(results[i]));
    };
    const auto addIfAny = [&](const Column& figure) {
        const bool any = std::ranges::any_of(
            results, [&](const StudyVariant& variant) { return !std::isnan(figure.spreadIn(variant).mean); });
        if (any || figure.name == "loss")
            addColumn(figure.heading, [&](const StudyVariant& variant) {
                return readable(figure.spreadIn(variant), figure.factor, figure.meanForm, figure.deviationForm);
            });
        return any;
    };
    const auto [accuracy, loss, nfe, seconds, balanced, constantAccuracy, constantLoss] = figures();
    addColumn(Message("Variant"), [](const StudyVariant& variant) { return variant.name; });
    addIfAny(accuracy);
    addIfAny(balanced);
    const bool hasConstant = addIfAny(constantAccuracy);
    addIfAny(loss);
    if (!hasConstant)
        addIfAny(constantLoss);
    addIfAny(nfe);
    addColumn(Message("Real flow"), [](const StudyVariant& variant) {
        return inWords(Message("{} of {}", realFlowsIn(variant), variant.runs.size()));
    });
    addColumn(Message("Parameters"), [](const StudyVariant& variant) { return std::to_string(variant.parameters); });
    addIfAny(seconds);
    addColumn(Message("Seeds"), [](const StudyVariant& variant) {
        return divergedIn(variant) > 0 ? inWords(Message("{} ({} diverged)", variant.runs.size(), divergedIn(variant)))
                                       : std::to_string(variant.runs.size());
    });
    return rows;
}

Messages studyCautions(const StudyResults& results) {
    Messages cautions;
    for (const StudyVariant& variant : results)
        if (2 * std::ranges::count_if(
                    variant.runs, [](const StudyRun& run) { return !verdictAgainst(run.baseline, run.test).empty(); }) >
            count(variant.runs))
            cautions.push_back(Message("The variant \"{}\" is no better than a constant guess.", variant.name));
    return cautions;
}

std::string studyCsv(const StudyResults& results) {
    const std::array all = figures();
    const std::span leading = std::span(all).first(leadingFigures);
    const std::span trailing = std::span(all).subspan(leadingFigures);
    CsvWriter csv;
    const auto addNames = [&](std::span<const Column> some) {
        for (const Column& figure : some)
            csv.text(fmt::format("{}_mean", figure.name)).text(fmt::format("{}_std", figure.name));
    };
    csv.text("variant");
    addNames(leading);
    csv.text("parameters").text("seeds").text("diverged").text("real_flow");
    addNames(trailing);
    csv.endRow();
    for (const StudyVariant& variant : results) {
        const auto addValues = [&](std::span<const Column> some) {
            for (const Column& figure : some) {
                const Spread spread = figure.spreadIn(variant);
                csv.number(spread.mean).number(spread.deviation);
            }
        };
        csv.text(variant.name);
        addValues(leading);
        csv.number(variant.parameters)
            .number(count(variant.runs))
            .number(divergedIn(variant))
            .number(realFlowsIn(variant));
        addValues(trailing);
        csv.endRow();
    }
    return csv.take();
}

std::string studyMarkdown(const StudyResults& results) {
    std::string text;
    for (const Names& row : studyTable(results)) {
        const bool header = text.empty();
        const Names cells = escaped(row, {{"\\", "\\\\"},
                                          {"|", "\\|"},
                                          {"*", "\\*"},
                                          {"_", "\\_"},
                                          {"`", "\\`"},
                                          {"[", "\\["},
                                          {"$", "\\$"},
                                          {"~", "\\~"},
                                          {"<", "&lt;"},
                                          {"&", "&amp;"},
                                          {"\n", " "}});
        text += fmt::format("| {} |\n", fmt::join(cells, " | "));
        if (header)
            text += fmt::format("|---|{}|\n", fmt::join(Names(row.size() - 1, "---:"), "|"));
    }
    return text;
}

std::string studyLatex(const StudyResults& results) {
    const std::vector<Names> rows = studyTable(results);
    std::string text = fmt::format("\\begin{{tabular}}{{l{}}}\n\\hline\n", std::string(rows[0].size() - 1, 'r'));
    for (const Names& row : rows) {
        const Names cells = escaped(row, {{"\\", "\\textbackslash{}"},
                                          {"{", "\\{"},
                                          {"}", "\\}"},
                                          {"%", "\\%"},
                                          {"&", "\\&"},
                                          {"_", "\\_"},
                                          {"#", "\\#"},
                                          {"$", "\\$"},
                                          {"^", "\\^{}"},
                                          {"~", "\\~{}"},
                                          {"<", "$<$"},
                                          {">", "$>$"},
                                          {"|", "$|$"},
                                          {"[", "{[}"},
                                          {"±", "$\\pm$"},
                                          {"\n", " "}});
        text += fmt::format("{} \\\\\n{}", fmt::join(cells, " & "),
                            &row == &rows.front() || &row == &rows.back() ? "\\hline\n" : "");
    }
    return text + "\\end{tabular}\n";
}

} // namespace odescope
