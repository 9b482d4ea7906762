#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/offscreen.h"
#include "core/base/errors.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/study/study_table.h"
#include "ui/study/study_report.h"

namespace odescope::commands {

int study(const StudyOptions& options, const Common& common) {
    const Source source = openSource(options.source, common.assignments);
    const Import data = loadData(source);
    printNotes(data.notes);
    StudyPlan plan{startingModel(source, data.dataset).experiment,
                   {},
                   options.variants,
                   options.sweep,
                   options.seeds,
                   options.matchParameters,
                   source.named};
    printNote(taskOf(plan.base).cautionAbout(data.dataset));
    if (const Source unchanged = openSource(options.source); findPreset(options.source))
        std::erase_if(plan.named, [&](std::string_view key) {
            return settingFor(key).get(unchanged.experiment) == settingFor(key).get(source.experiment);
        });
    if (!plan.base.data.file.empty() || data.dataset.images)
        plan.dataset = data.dataset;
    if (plan.strategies.empty() && plan.sweep.empty())
        plan.strategies = usualStrategies(plan.base);

    // A plan that is refused leaves no folder behind.
    variantsOf(plan);
    requireStudyFolder(options.out);
    requireApart((Path(options.out) / "table.csv").string(), {plan.base.data.file});

    std::optional<StudyResults> results;
    {
        const Interruption interruption;
        ProgressBar bar;
        results = runStudy(plan, options.out, interruption.token(), [&](double fraction, int done, int total) {
            bar.show(fraction, Message::counted(total, "{}/%n run", "{}/%n runs", done));
        });
    }
    if (!results)
        throw JobError("Interrupted. The runs so far are kept in {}, and the same command goes on from them.",
                       options.out);
    const OffscreenApplication application;
    writeStudyReport(options.out, *results);
    printNotes(studyCautions(*results));
    printResult(studyMarkdown(*results));
    return 0;
}

} // namespace odescope::commands
