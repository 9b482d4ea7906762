#include "ui/study/study_report.h"

#include "core/base/errors.h"
#include "core/study/study_table.h"
#include "ui/export/sheet.h"
#include "ui/figures/sketch.h"

#include <cmath>

namespace odescope {
namespace {

struct TableFile {
    std::string_view name;
    std::string (*text)(const StudyResults&);
};

constexpr std::array<TableFile, 3> tableFiles{
    {{"table.csv", studyCsv}, {"table.md", studyMarkdown}, {"table.tex", studyLatex}}};
constexpr std::array<std::string_view, 4> curveFiles{"curves.png", "curves.svg", "curves.pdf", "curves.csv"};

Panel curves(const StudyResults& results, const Theme& theme, const QString& name, double Score::*value) {
    Panel panel{.xName = Sketch::tr("step"), .yName = name};
    panel.logarithmic = value == &Score::loss && std::ranges::none_of(results, [](const StudyVariant& v) {
                            return !taskOf(v.experiment).lossIsPositive;
                        });
    const auto placed = [&](double y) {
        return panel.logarithmic ? std::log10(std::max(y, 1e-9)) : value == &Score::accuracy ? 100 * y : y;
    };
    Bounds bounds;
    for (int i = 0; i < count(results); ++i) {
        const StudyVariant& variant = results[i];
        const bool tested = variant.experiment.data.testFraction > 0;
        const int stride = 1 + variant.experiment.training.steps / 200;
        std::map<int, std::vector<double>> byStep;
        for (const StudyRun& run : variant.runs)
            for (const MetricsRow& row : run.metrics)
                if (const double y = (tested ? row.test : row.batch).*value;
                    std::isfinite(y) && (tested || row.step % stride == 0))
                    byStep[row.step].push_back(y);
        Polyline mean;
        Polyline band;
        Polyline upper;
        for (const auto& [step, values] : byStep) {
            mean.push_back({1.0 * step, placed(spreadOf(values).mean)});
            band.push_back({1.0 * step, placed(std::ranges::min(values))});
            upper.push_back({1.0 * step, placed(std::ranges::max(values))});
        }
        band.insert(band.end(), upper.rbegin(), upper.rend());
        bounds.add({band});
        panel.marks.insert(
            panel.marks.begin(),
            Patches{Sketch::tr("%1, range").arg(text(variant.name)), faded(theme.runColour(i), 0.16), {band}});
        panel.marks.emplace_back(Lines{text(variant.name), theme.runColour(i), {mean}, 1.8});
    }
    panel.window = {bounds.box().at(-0.02, -0.05), bounds.box().at(1.02, 1.05)};
    return panel;
}

} // namespace

Figure studyFigure(const StudyResults& results, const Theme& theme) {
    Figure figure{.panels = {curves(results, theme, Sketch::tr("loss"), &Score::loss)}, .theme = theme};
    if (taskOf(results.front().experiment).predictsClass())
        figure.panels.push_back(curves(results, theme, Sketch::tr("accuracy, %"), &Score::accuracy));
    figure.panels.push_back(curves(results, theme, Sketch::tr("NFE"), &Score::nfe));
    for (int i = 0; i < count(results); ++i)
        figure.legend.push_back({text(results[i].name), theme.runColour(i), LegendEntry::Kind::Line});
    figure.caption =
        text(Message::counted(count(results.front().runs), "Means over %n seed, on the held-out rows if there are any.",
                              "Means over %n seeds, on the held-out rows if there are any.")
                 .then(Message("A band reaches from the lowest seed to the highest.")));
    return figure;
}

void requireStudyFolder(const Path& folder) {
    std::vector<std::string_view> names(curveFiles.begin(), curveFiles.end());
    for (const TableFile& table : tableFiles)
        names.insert(names.end() - curveFiles.size(), table.name);
    std::error_code ignored;
    const auto exists = [&](std::string_view name) { return std::filesystem::exists(folder / name, ignored); };
    if (const auto taken = std::ranges::find_if(names, exists); taken != names.end() && !exists("runs"))
        throw InputError("The study would replace {}. Choose another folder.", (folder / *taken).string());
    requireWritableFolder(folder, names);
}

void writeStudyReport(const Path& folder, const StudyResults& results) {
    for (const TableFile& table : tableFiles)
        writeAtomically(folder / table.name, table.text(results));
    const QSize size(1000, 340);
    Sheet sheet(size, {QRect({}, size)});
    sheet.setFigure(0, studyFigure(results, {}));
    for (const std::string_view name : curveFiles)
        writeAtomically(
            folder / name,
            sheet.file(extensionOf(name), 192, Sketch::tr("The settings of each run are in its model under runs/.")));
}

} // namespace odescope
