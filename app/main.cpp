#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/simd/targets.h"

#include <CLI/CLI.hpp>

namespace {

using namespace odescope;

constexpr int jobFailed = 1;
constexpr int badInput = 2;

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "Odescope " ODESCOPE_VERSION);
        app_.require_subcommand(0, 1);
        app_.add_option(
            "FILE", file_,
            "An experiment, model, workspace or CSV file, a folder of images or a preset, to open in the window");
        add("presets", "List the built-in experiments", commands::presets);
        add("settings", "Print the reference of all settings", commands::settings);

        CLI::App* train = computing("train", "Train a model", [this] { return commands::train(train_, common_); });
        train->add_option("SOURCE", train_.source, "A preset, an experiment, a CSV file, images or a model")
            ->required();
        train->add_option("--out", train_.out, "The folder for model.safetensors and metrics.csv")->required();
        train->add_flag("--force", train_.force, "Replace an earlier result without keeping a copy");

        onTable(computing("predict", "Print a model's outputs for a table or images",
                          [this] { return commands::predict(solve_, common_); }));
        onTable(computing("evaluate", "Print a model's loss on a table or images", [this] {
            return commands::evaluate(solve_, common_);
        }))->add_option("--gradient", solve_.gradient, "A safetensors file for the gradient of the loss");
        addForecast();
        addInspect();
        addSample();
        addFigure();
        fromModel(computing("export", "Write a model for other programs",
                            [this] { return commands::exportTo(export_, common_); }),
                  export_, ".onnx, .py or .safetensors");
        addStudy();
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : badInput;
        }
        if (action_ && !file_.empty())
            throw InputError("\"{}\" is one argument too many.", file_);
        if (!simd_.empty())
            useSimdTarget(simd_);
        return action_ ? action_() : commands::window(file_, 1, argv);
    }

private:
    CLI::App* add(const std::string& name, const std::string& help, const std::function<int()>& action) {
        return app_.add_subcommand(name, help)->callback([this, action] { action_ = action; });
    }

    CLI::App* computing(const std::string& name, const std::string& help, const std::function<int()>& action) {
        CLI::App* command = add(name, help, action);
        command
            ->add_option_function<std::string>(
                "--set", [this](const std::string& text) { common_.assignments.push_back(text); },
                "Change one setting; see `odescope settings`")
            ->type_name("KEY=VALUE")
            ->trigger_on_parse();
        command->add_option_function<int>("--threads", useCores, "Threads to use; all cores by default")
            ->check(CLI::Range(1, 1024));
        command->add_option("--simd", simd_, "The instruction set, such as AVX2; the fastest by default");
        return command;
    }

    static CLI::App* fromModel(CLI::App* command, commands::ExportOptions& options, const std::string& formats) {
        command->add_option("MODEL", options.model, "A model or a workspace")->required();
        command->add_option("--out", options.out, "The file to write: " + formats)->required();
        command->add_option("--step", options.step, "Of a workspace, the last kept weights up to this step")
            ->check(CLI::NonNegativeNumber);
        return command;
    }

    void addForecast() {
        CLI::App* command = computing("forecast", "Carry the series of a table on in time",
                                      [this] { return commands::forecast(forecast_, common_); });
        command->add_option("MODEL", forecast_.model, "A model of a dynamics")->required();
        command->add_option("DATA", forecast_.data, "A CSV table; its later rows may hold only forcings")->required();
        command->add_option("--until", forecast_.until, "The last time, or date")->required();
        command
            ->add_option("--every", forecast_.every,
                         "The time between rows, for dates in days; the table's usual one by default")
            ->check(CLI::PositiveNumber);
    }

    void addInspect() {
        CLI::App* command = computing("inspect", "Print the fixed points of a model's field",
                                      [this] { return commands::inspect(inspect_, common_); });
        command->add_option("MODEL", inspect_.model, "A model or a workspace")->required();
        command->add_option("--data", inspect_.data,
                            "A table whose paths mark the region, in place of the model's own data");
        command->add_option("--depth", inspect_.depth, "The depth s of a field that varies; 0 by default")
            ->check(CLI::NonNegativeNumber);
    }

    void addSample() {
        CLI::App* command =
            computing("sample", "Print samples of a density", [this] { return commands::sample(sample_, common_); });
        command->add_option("MODEL", sample_.model, "A model or a workspace")->required();
        command->add_option("--count", sample_.count, "The number of samples")
            ->required()
            ->check(CLI::Range(0, 1'000'000'000));
        command->add_option("--class", sample_.label, "The one class to draw from");
        command->add_option("--seed", sample_.seed, "The seed of the noise; the model's by default")
            ->check(CLI::NonNegativeNumber);
    }

    void addFigure() {
        CLI::App* command = fromModel(
            computing("figure", "Draw a view to a file", [this] { return commands::figure(figure_, common_); }),
            figure_, ".png, .svg, .pdf, .gif, .mp4, or .csv for its numbers");
        command
            ->add_option("--view", figure_.view,
                         "input, flow, depth, space, nfe-map, depth-map, weights, steps, filmstrip, metrics, check, "
                         "readout, channels, confusion, series or quality; several with commas; or all, for the whole "
                         "arrangement")
            ->required();
        command->add_option("--data", figure_.data, "A table or images to show, in place of the model's own data");
        command->add_option("--depth", figure_.depth, "The depth s; the end by default")->check(CLI::NonNegativeNumber);
        command->add_option("--size", figure_.size, "WIDTHxHEIGHT, in pixels at 96 dpi");
        command->add_option("--dpi", figure_.dpi, "The resolution; 96 by default")->check(CLI::Range(24, 2400));
        command->add_option("--type-scale", figure_.typeScale, "The size of type and lines; 1 by default")
            ->check(CLI::Range(0.3, 6.0));
        command->add_flag("--dark", figure_.dark, "Use the dark theme");
        command->add_flag("--no-caption", figure_.bare, "Leave the caption out");
        command->add_option("--animate", figure_.motion, "What moves in a .gif or .mp4")
            ->check(CLI::IsMember({"depth", "training", "turn"}));
        command->add_option("--seconds", figure_.seconds, "The length of an animation; 4 by default")
            ->check(CLI::Range(0.1, 120.0));
    }

    void addStudy() {
        CLI::App* command =
            computing("study", "Train variants over seeds", [this] { return commands::study(study_, common_); });
        command
            ->add_option("SOURCE", study_.source,
                         "A preset, an experiment, a CSV file, images, or a model for its settings")
            ->required();
        command->add_option("--out", study_.out, "The folder for the table, the curves and the runs")->required();
        command
            ->add_option("--variants", study_.variants,
                         "Of plain, zero, input-layer, second-order, data-control, adaptive-depth, concat, galerkin "
                         "and stacked; the first five by default, or four for images")
            ->delimiter(',');
        command->add_option("--sweep", study_.sweep, "A setting and its values")->type_name("KEY=VALUE,VALUE,...");
        command->add_option("--seeds", study_.seeds, "The number of seeds; 5 by default");
        command->add_flag("--match-parameters", study_.matchParameters,
                          "Size each field so that all variants have about as many parameters as the first");
    }

    CLI::App* onTable(CLI::App* command) {
        command->add_option("MODEL", solve_.model, "A .safetensors model")->required();
        command->add_option("DATA", solve_.data, "A CSV table, or images")->required();
        return command;
    }

    CLI::App app_{"A laboratory for Neural ODEs. Without a subcommand it opens the window.", "odescope"};
    std::function<int()> action_;
    std::string file_;
    std::string simd_;
    commands::Common common_;
    commands::TrainOptions train_;
    commands::ModelAndData solve_;
    commands::ForecastOptions forecast_;
    commands::InspectOptions inspect_;
    commands::SampleOptions sample_;
    commands::FigureOptions figure_;
    commands::ExportOptions export_;
    commands::StudyOptions study_;
};

} // namespace

int main(int argc, char** argv) {
    try {
        return CommandLine().run(argc, argv);
    } catch (const InputError& error) {
        commands::printNote(Message("odescope: {}", error.message()));
        return badInput;
    } catch (const std::exception& error) {
        commands::printNote(Message("odescope: {}", explain(error)));
        return jobFailed;
    }
}
