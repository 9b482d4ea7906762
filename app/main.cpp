#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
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
        app_.add_option("FILE", file_,
                        "An experiment, model, workspace or CSV file, or a preset, to open in the window");
        add("presets", "List the built-in experiments", commands::presets);
        add("settings", "Print the reference of all settings", commands::settings);

        CLI::App* train = computing("train", "Train a model", [this] { return commands::train(train_, common_); });
        train->add_option("SOURCE", train_.source, "A preset, an experiment, a CSV file or a model")->required();
        train->add_option("--out", train_.out, "The folder for model.safetensors and metrics.csv")->required();
        train->add_flag("--force", train_.force, "Replace an earlier result without keeping a copy");

        onTable(computing("predict", "Print a model's outputs for a table",
                          [this] { return commands::predict(solve_, common_); }));
        onTable(computing("evaluate", "Print a model's loss on a table", [this] {
            return commands::evaluate(solve_, common_);
        }))->add_option("--gradient", solve_.gradient, "A safetensors file for the gradient of the loss");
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
        return action_ ? action_() : 0;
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
        command->add_option("--threads", common_.threads, "Threads to use; all cores by default")
            ->check(CLI::Range(1, 1024));
        command->add_option("--simd", simd_, "The instruction set, such as AVX2; the fastest by default");
        return command;
    }

    CLI::App* onTable(CLI::App* command) {
        command->add_option("MODEL", solve_.model, "A .safetensors model")->required();
        command->add_option("DATA", solve_.data, "A CSV table")->required();
        return command;
    }

    CLI::App app_{"A laboratory for Neural ODEs. Without a subcommand it opens the window.", "odescope"};
    std::function<int()> action_;
    std::string file_;
    std::string simd_;
    commands::Common common_;
    commands::TrainOptions train_;
    commands::ModelAndData solve_;
};

} // namespace

int main(int argc, char** argv) {
    try {
        return CommandLine().run(argc, argv);
    } catch (const InputError& error) {
        std::fprintf(stderr, "odescope: %s\n", error.what());
        return badInput;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "odescope: %s\n", error.what());
        return jobFailed;
    }
}
