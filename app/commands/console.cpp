#include "app/commands/console.h"

#include "core/base/errors.h"
#include "core/io/common/words.h"
#include "core/io/source.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/workspace_file.h"

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <cstring>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace odescope::commands {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> interrupted = false;

void noteSignal(int /*signal*/) {
    interrupted = true;
}

/// The terminal may be gone, and that must not end the work.
void printQuietly(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace

void printResult(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw JobError("Cannot write the result: {}.", std::strerror(errno));
}

void printFigures(std::initializer_list<std::pair<std::string_view, double>> figures) {
    std::string text;
    for (const auto& [name, value] : figures)
        text += fmt::format("{}\"{}\": {}", text.empty() ? "{" : ", ", name,
                            std::isfinite(value) ? fmt::format("{}", value) : "null");
    printResult(text + "}\n");
}

void printNote(const Message& note) {
    if (!note.empty())
        printQuietly(inWords(note) + '\n');
}

void printNotes(const Messages& notes) {
    std::ranges::for_each(notes, printNote);
}

void writeValues(CsvWriter& csv, const Scaling& scaling, std::span<const float> values) {
    for (int c = 0; c < count(values); ++c) {
        if (scaling.mean.empty())
            csv.number(values[c]);
        else
            csv.number(scaling.decode(c, values[c]));
    }
}

void requireWholeSeries(const Outcome& outcome) {
    if (const std::optional<SolveStatus> failure = outcome.failure())
        throw JobError(Message("A series could not be solved to its end, and its later values are empty.")
                           .then(describe(*failure)));
}

Model openModel(const std::string& path, const Names& assignments, int step) {
    if (extensionOf(path) != ".odescope")
        return withAssignments(readModel(path), assignments);
    const Workspace workspace = readWorkspace(path);
    return withAssignments(workspace.runs[workspace.selected].history.at(step)->model, assignments);
}

void requireApart(const std::string& output, const Names& inputs) {
    std::error_code ignored;
    for (const std::string& input : inputs)
        if (std::filesystem::equivalent(output, input, ignored))
            throw InputError("Writing {} would replace an input of this command.", output);
}

ProgressBar::ProgressBar() : enabled_(isatty(fileno(stderr)) != 0) {}

ProgressBar::~ProgressBar() {
    if (enabled_)
        std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(double fraction, const Message& detail) {
    if (!enabled_ || Clock::now() - shown_ < 50ms)
        return;
    shown_ = Clock::now();
    constexpr int width = 20;
    const int filled = static_cast<int>(fraction * width);
    const double left =
        std::chrono::duration<double>(shown_ - start_).count() * (1 - fraction) / std::max(fraction, 1e-9);
    printQuietly(fmt::format("\r[{:#<{}}{:<{}}] {}  {}\x1b[K", "", filled, "", width - filled, inWords(detail),
                             inWords(Message("{:.0f} s left", left))));
}

Interruption::Interruption(Stakes stakes) {
    // A signal handler may only set a flag, so a thread passes it on.
    const auto watch = [this, stakes](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        while (!done.stop_requested() && !interrupted)
            never.wait_for(lock, done, 20ms, [] { return false; });
        if (!interrupted)
            return;
        source_.request_stop();
        // `timeout` and a closing terminal send their signal twice at once. Only a later one means "now".
        never.wait_for(lock, done, 1s, [] { return false; });
        if (done.stop_requested())
            return;
        for (const int signal : {SIGINT, SIGTERM})
            std::signal(signal, SIG_DFL);
        if (stakes == Stakes::NothingToSave) {
            printNote(Message("odescope: {}", Message("Interrupted; nothing was written.")));
            std::_Exit(1);
        }
    };
    try {
        watcher_ = std::jthread(watch);
    } catch (const std::system_error&) {
        // The work can go on without threads. Signals then end it at once, as they do any program.
        return;
    }
    for (const int signal : {SIGINT, SIGTERM})
        replaced_.emplace_back(signal, std::signal(signal, noteSignal));
#ifndef _WIN32
    // Whoever started the program under `nohup` wants it to outlive the terminal.
    if (replaced_.emplace_back(SIGHUP, std::signal(SIGHUP, SIG_IGN)).second != SIG_IGN)
        std::signal(SIGHUP, noteSignal);
    // A closed pipe or a limit on the size of files then fails a write, and does not end the program before it saves.
    for (const int signal : {SIGPIPE, SIGXFSZ})
        replaced_.emplace_back(signal, std::signal(signal, SIG_IGN));
#endif
}

Interruption::~Interruption() {
    watcher_ = {};
    // The program is about to end, and the second of two signals must not change its status.
    if (interrupted)
        return;
    for (const auto& [signal, handler] : replaced_)
        std::signal(signal, handler);
}

} // namespace odescope::commands
