#pragma once

#include "app/io/json.h"
#include "app/runs/manifest.h"
#include "app/runs/stop.h"
#include "gpu/core/stopwatch.h"

namespace evoscope {

/// Writes to standard error. That this cannot be written is no reason to end a run.
void printError(const std::string& text);

/// A line on standard error, under the program's name.
void complain(const std::string& message);

/// From now on, Ctrl-C, SIGTERM and SIGHUP only make wasInterrupted() true. Ctrl-C again, seconds later, exits.
void catchInterrupts();
bool wasInterrupted();

/// A file descriptor that becomes readable on an interrupt.
int interruptDescriptor();

/// On standard error: a bar on a terminal, and sparse lines otherwise.
class ProgressBar {
public:
    explicit ProgressBar(const StopRules& rules);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// `activity` is what a long generation says of itself, if anything.
    void show(const Manifest& manifest, const std::string& activity);

private:
    StopRules m_rules;
    bool m_isTerminal;
    double m_gap;
    Stopwatch m_sinceShown;
    int m_frame = 0;
};

/// As one JSON object, or as a line each.
void printKeys(const Json& keys, bool asJson);

/// What `run`, `resume` and `info` print. `more` holds further keys.
void printSummary(const Manifest& manifest, const Path& file, bool asJson, bool isRunning = false,
                  const Json& more = Json::object());

}
