#include "core/study/study_table.h"

#include "core/io/common/words.h"
#include "core/io/tables/csv.h"
#include "core/tasks/task.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace odescope {
namespace {

/// Accuracy, loss, NFE and seconds.
std::array<Spread, 4> figuresOf(const StudyVariant& variant) {
    std::array<std::vector<double>, 4> values;
    for (const StudyRun& run : variant.runs) {
        const std::array figures{run.test.accuracy, run.test.loss, run.test.nfe, run.seconds};
        for (size_t i = 0; i < figures.size(); ++i)
            values[i].push_back(figures[i]);
    }
    return {spreadOf(values[0]), spreadOf(values[1]), spreadOf(values[2]), spreadOf(values[3])};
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
    std::vector<Names> rows(1);
    for (const Message& heading : {Message("Variant"), Message("Accuracy, %"), Message("Loss"), Message("NFE"),
                                   Message("Parameters"), Message("Time, s"), Message("Seeds")})
        rows[0].push_back(inWords(heading));
    for (const StudyVariant& variant : results) {
        const auto [accuracy, loss, nfe, seconds] = figuresOf(variant);
        rows.push_back({variant.name, readable(accuracy, 100, "{:.1f}", "{:.1f}"),
                        readable(loss, 1, "{:.3g}", "{:.2g}"), readable(nfe, 1, "{:.1f}", "{:.1f}"),
                        std::to_string(variant.parameters), readable(seconds, 1, "{:.2f}", "{:.2f}"),
                        divergedIn(variant) > 0
                            ? inWords(Message("{} ({} diverged)", variant.runs.size(), divergedIn(variant)))
                            : std::to_string(variant.runs.size())});
    }
    if (std::ranges::all_of(results,
                            [](const StudyVariant& variant) { return !taskOf(variant.experiment).predictsClass(); }))
        for (Names& row : rows)
            row.erase(row.begin() + 1);
    return rows;
}

std::string studyCsv(const StudyResults& results) {
    CsvWriter csv;
    csv.text("variant");
    for (const std::string name : {"accuracy", "loss", "nfe", "seconds"})
        csv.text(name + "_mean").text(name + "_std");
    csv.text("parameters").text("seeds").text("diverged").endRow();
    for (const StudyVariant& variant : results) {
        csv.text(variant.name);
        for (const Spread& spread : figuresOf(variant))
            csv.number(spread.mean).number(spread.deviation);
        csv.number(variant.parameters).number(count(variant.runs)).number(divergedIn(variant)).endRow();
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
