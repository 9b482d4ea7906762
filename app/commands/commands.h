#pragma once

#include "core/config/experiment.h"

/// The subcommands. Each returns its exit status, or throws InputError or JobError.
namespace odescope::commands {

/// What every command that computes takes.
struct Common {
    Names assignments;
    int threads = 0;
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

int presets();
int settings();
int train(const TrainOptions& options, const Common& common);
int predict(const ModelAndData& options, const Common& common);
int evaluate(const ModelAndData& options, const Common& common);

} // namespace odescope::commands
