#pragma once

#include "core/config/experiment.h"

#include <limits>

/// The subcommands. Each returns its exit status, or throws InputError or JobError.
namespace odescope::commands {

/// What every command that computes takes.
struct Common {
    Names assignments;
};

struct TrainOptions {
    std::string source;
    std::string out;
    bool force = false;
};

struct ModelAndData {
    std::string model;
    std::string data;
    std::string gradient;
};

struct ForecastOptions : ModelAndData {
    std::string until;
    std::optional<double> every;
};

struct InspectOptions : ModelAndData {
    std::optional<double> depth;
};

struct SampleOptions {
    std::string model;
    int count = 0;
    std::optional<std::string> label;
    std::optional<std::uint64_t> seed;
};

struct ExportOptions {
    std::string model;
    std::string out;
    int step = std::numeric_limits<int>::max();
};

struct FigureOptions : ExportOptions {
    std::string view;
    std::string data;
    std::optional<double> depth;
    std::string size;
    double dpi = 96;
    double typeScale = 1;
    bool dark = false;
    bool bare = false;
    std::string motion = "depth";
    double seconds = 4;
};

struct StudyOptions {
    std::string source;
    std::string out;
    Names variants;
    std::string sweep;
    int seeds = 5;
    bool matchParameters = false;
};

int window(const std::string& file, int argc, char** argv);
int figure(const FigureOptions& options, const Common& common);
int exportTo(const ExportOptions& options, const Common& common);
int study(const StudyOptions& options, const Common& common);
int presets();
int settings();
int train(const TrainOptions& options, const Common& common);
int predict(const ModelAndData& options, const Common& common);
int evaluate(const ModelAndData& options, const Common& common);
int forecast(const ForecastOptions& options, const Common& common);
int inspect(const InspectOptions& options, const Common& common);
int sample(const SampleOptions& options, const Common& common);

} // namespace odescope::commands
