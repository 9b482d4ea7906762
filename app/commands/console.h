#pragma once

#include "core/io/tables/csv.h"
#include "core/model/model.h"
#include "core/train/request.h"

#include <chrono>
#include <initializer_list>
#include <limits>
#include <stop_token>
#include <string_view>
#include <thread>

namespace odescope::commands {

/// To standard output. Throws JobError if it cannot be written.
void printResult(std::string_view text);
/// One JSON object of numbers; NaN is null.
void printFigures(std::initializer_list<std::pair<std::string_view, double>> figures);
/// To standard error.
void printNote(const Message& note);
void printNotes(const Messages& notes);

/// Values of the model as cells in the user's units.
void writeValues(CsvWriter& csv, const Scaling& scaling, std::span<const float> values);
/// Throws JobError if the solve of some series has failed.
void requireWholeSeries(const Outcome& outcome);

/// The model in the file, with the settings of `--set`. Of a workspace, it is the selected run's at `step`.
Model openModel(const std::string& path, const Names& assignments, int step = std::numeric_limits<int>::max());
/// Throws InputError if writing `output` would replace one of the inputs.
void requireApart(const std::string& output, const Names& inputs);

/// A bar on standard error, if that is a terminal.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    void show(double fraction, const Message& detail);

private:
    using Clock = std::chrono::steady_clock;
    bool enabled_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_;
};

/// Turns the first Ctrl-C, SIGTERM or SIGHUP into a request to stop, so that the work so far can be saved. Another
/// Ctrl-C, a second or more later, ends the program at once.
class Interruption {
public:
    enum class Stakes {
        WorkToSave,
        NothingToSave ///< the program ends after a second even if it is stuck, as in a pipe that nobody reads
    };

    explicit Interruption(Stakes stakes = Stakes::WorkToSave);
    ~Interruption();
    std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::vector<std::pair<int, void (*)(int)>> replaced_;
    std::jthread watcher_;
};

} // namespace odescope::commands
